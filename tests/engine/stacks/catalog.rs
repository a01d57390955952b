//! The types that programs use, and what their inputs may be. What an edit does to them is known only to `types.go`.

pub struct Type {
    pub token: &'static str,
    pub inputs: &'static [Input],
    /// Those that are texts, and always there.
    pub outputs: &'static [&'static str],
}

pub struct Input {
    pub name: &'static str,
    pub values: Values,
    pub is_required: bool,
}

pub enum Values {
    /// A JSON list of them.
    OneOf(&'static str),
    /// An output of a resource of this type, where there is one.
    Link(&'static str, &'static str),
    AnyText,
    MapOfTexts,
    /// The name in the cloud.
    Name,
}

use Values::{AnyText, Link, MapOfTexts, Name, OneOf};

const fn required(name: &'static str, values: Values) -> Input {
    Input {
        name,
        values,
        is_required: true,
    }
}

const fn optional(name: &'static str, values: Values) -> Input {
    Input {
        name,
        values,
        is_required: false,
    }
}

pub const PROVIDER: &str = "pulumi:providers:aws";
pub const COMPONENTS: [&str; 3] = [
    "shop:index:Store",
    "shop:index:Service",
    "shop:index:Network",
];
pub const REGIONS: &str = r#"["eu-west-1", "us-east-1", "us-west-2"]"#;
pub const PROFILES: &str = r#"["deploy", "admin"]"#;
pub const RETRIES: &str = "[5, 10]";

const FLAG: Values = OneOf("[true, false]");
const NAME: Input = optional("name", Name);
const TAGS: Input = optional("tags", MapOfTexts);
const ROLE: &str = "aws:iam/role:Role";
const TOPIC: &str = "aws:sns/topic:Topic";
const QUEUE: &str = "aws:sqs/queue:Queue";
const VPC: &str = "aws:ec2/vpc:Vpc";

const PROVIDER_TYPE: Type = Type {
    token: PROVIDER,
    inputs: &[
        required("region", OneOf(REGIONS)),
        optional("profile", OneOf(PROFILES)),
        optional("maxRetries", OneOf(RETRIES)),
    ],
    outputs: &[],
};

pub const TYPES: &[Type] = &[
    Type {
        token: "aws:s3/bucketV2:BucketV2",
        inputs: &[
            optional("bucket", Name),
            optional("objectLockEnabled", FLAG),
            optional("forceDestroy", FLAG),
            TAGS,
        ],
        outputs: &["id", "arn", "bucket", "bucketDomainName"],
    },
    // It has no fixed name, since whether SQS refuses a duplicate depends on all its attributes.
    Type {
        token: QUEUE,
        inputs: &[
            optional("delaySeconds", OneOf("[5, 90]")),
            optional("visibilityTimeoutSeconds", OneOf("[30, 60, 300]")),
            TAGS,
        ],
        outputs: &["id", "arn", "name", "url"],
    },
    Type {
        token: TOPIC,
        inputs: &[NAME, optional("displayName", AnyText), TAGS],
        outputs: &["id", "arn", "name"],
    },
    Type {
        token: "aws:sns/topicSubscription:TopicSubscription",
        inputs: &[
            required("topic", Link(TOPIC, "arn")),
            required("protocol", OneOf(r#"["sqs", "lambda"]"#)),
            required("endpoint", Link(QUEUE, "arn")),
            optional("rawMessageDelivery", FLAG),
        ],
        outputs: &["id", "arn", "topic"],
    },
    Type {
        token: ROLE,
        inputs: &[
            NAME,
            required("assumeRolePolicy", AnyText),
            optional("path", OneOf(r#"["/", "/service/", "/ci/"]"#)),
            optional("description", AnyText),
            optional("maxSessionDuration", OneOf("[7200, 14400]")),
            TAGS,
        ],
        outputs: &["id", "arn", "name", "uniqueId"],
    },
    Type {
        token: "aws:iam/rolePolicyAttachment:RolePolicyAttachment",
        inputs: &[
            required("role", Link(ROLE, "name")),
            required(
                "policyArn",
                OneOf(
                    r#"["arn:aws:iam::aws:policy/ReadOnlyAccess", "arn:aws:iam::aws:policy/PowerUserAccess"]"#,
                ),
            ),
        ],
        outputs: &["id", "role"],
    },
    Type {
        token: "aws:dynamodb/table:Table",
        inputs: &[
            NAME,
            required("hashKey", OneOf(r#"["pk", "orderId", "userId"]"#)),
            optional(
                "tableClass",
                OneOf(r#"["STANDARD", "STANDARD_INFREQUENT_ACCESS"]"#),
            ),
            optional("deletionProtectionEnabled", FLAG),
            TAGS,
        ],
        outputs: &["id", "arn", "name", "hashKey"],
    },
    Type {
        token: "aws:cloudwatch/logGroup:LogGroup",
        inputs: &[
            NAME,
            optional(
                "logGroupClass",
                OneOf(r#"["STANDARD", "INFREQUENT_ACCESS"]"#),
            ),
            optional("retentionInDays", OneOf("[7, 30, 90]")),
            TAGS,
        ],
        outputs: &["id", "arn", "name"],
    },
    Type {
        token: "aws:ssm/parameter:Parameter",
        inputs: &[
            NAME,
            required("type", OneOf(r#"["String"]"#)),
            required("value", AnyText),
            optional("description", AnyText),
            TAGS,
        ],
        outputs: &["id", "arn", "name"],
    },
    Type {
        token: VPC,
        inputs: &[
            required(
                "cidrBlock",
                OneOf(r#"["10.0.0.0/16", "10.1.0.0/16", "10.2.0.0/16"]"#),
            ),
            optional("enableDnsSupport", FLAG),
            TAGS,
        ],
        outputs: &["id", "arn", "cidrBlock", "defaultSecurityGroupId"],
    },
    Type {
        token: "aws:ec2/subnet:Subnet",
        inputs: &[
            required("vpcId", Link(VPC, "id")),
            required(
                "cidrBlock",
                OneOf(r#"["10.0.1.0/24", "10.0.2.0/24", "10.0.3.0/24"]"#),
            ),
            optional("mapPublicIpOnLaunch", FLAG),
            TAGS,
        ],
        outputs: &["id", "arn", "vpcId", "cidrBlock"],
    },
    Type {
        token: "aws:ec2/securityGroup:SecurityGroup",
        inputs: &[
            NAME,
            required("vpcId", Link(VPC, "id")),
            optional("description", AnyText),
            TAGS,
        ],
        outputs: &["id", "arn", "name", "vpcId"],
    },
    Type {
        token: "random:index/randomId:RandomId",
        inputs: &[
            required("byteLength", OneOf("[4, 8]")),
            optional("keepers", MapOfTexts),
        ],
        outputs: &["id", "hex"],
    },
    Type {
        token: "random:index/randomPet:RandomPet",
        inputs: &[
            optional("length", OneOf("[2, 3, 4]")),
            optional("keepers", MapOfTexts),
        ],
        outputs: &["id"],
    },
];

pub fn is_component(token: &str) -> bool {
    COMPONENTS.contains(&token)
}

/// Neither a component nor a provider.
pub fn is_managed(token: &str) -> bool {
    TYPES.iter().any(|each| each.token == token)
}

/// A component has neither inputs nor outputs.
pub fn type_of(token: &str) -> &'static Type {
    let mut all = TYPES.iter().chain([&PROVIDER_TYPE]);
    all.find(|each| each.token == token).unwrap_or(&Type {
        token: "",
        inputs: &[],
        outputs: &[],
    })
}

/// The input that fixes the name, if the type has one.
pub fn name_input(token: &str) -> Option<&'static str> {
    let mut inputs = type_of(token).inputs.iter();
    inputs
        .find(|input| matches!(input.values, Name))
        .map(|input| input.name)
}

/// `aws.sqs.Queue`, as both SDKs spell it.
pub fn class_of(token: &str) -> String {
    if token == PROVIDER {
        return "aws.Provider".into();
    }
    let parts: Vec<&str> = token.split([':', '/']).collect();
    format!("{}.{}.{}", parts[0], parts[1], parts[3]).replace(".index.", ".")
}

pub fn short(token: &str) -> &str {
    token.rsplit(':').next().unwrap()
}
