// How each type behaves in pulumi-aws 6 and pulumi-random 4. Model-labelled from the providers' documentation and
// AWS's API reference, and not from pulint's tables.

package main

import "fmt"

type input struct {
	replaces bool
	// What the provider takes when the input is left out.
	fallback any
	// Left out, it keeps what the cloud has.
	isComputed bool
}

// birth is what the outputs of a new object are made from.
type birth struct {
	inputs       object
	name, region string
	// No other object has it.
	serial string
}

func (b birth) arn(service, rest string) string {
	return fmt.Sprintf("arn:aws:%s:%s:123456789012:%s", service, b.region, rest)
}

type behaviour struct {
	inputs map[string]input
	// The input that is generated unless the program sets it. An edit to it replaces.
	nameInput string
	// Where two objects cannot have one name. Nil if the cloud takes a duplicate.
	namespace func(birth) string
	// The outputs that repeat no input. An update keeps them.
	computed func(birth) object
	// The provider always asks for the old one to go first.
	deletesFirst bool
	// While this input is true, the cloud refuses to delete the object.
	guard string
}

var (
	inPlace  = input{}
	replaces = input{replaces: true}
)

func everywhere(birth) string { return "" }
func inRegion(b birth) string { return b.region }

var behaviours = map[string]behaviour{
	"aws:s3/bucketV2:BucketV2": {
		inputs: map[string]input{
			"objectLockEnabled": {replaces: true, fallback: false, isComputed: true},
			"forceDestroy":      {fallback: false},
			"tags":              inPlace,
		},
		nameInput: "bucket",
		namespace: everywhere,
		computed: func(b birth) object {
			return object{"id": b.name, "arn": "arn:aws:s3:::" + b.name, "bucketDomainName": b.name + ".s3.amazonaws.com"}
		},
	},
	"aws:sqs/queue:Queue": {
		inputs: map[string]input{
			"delaySeconds":             {fallback: 0.0},
			"visibilityTimeoutSeconds": {fallback: 30.0},
			"tags":                     inPlace,
		},
		nameInput: "name",
		computed: func(b birth) object {
			url := "https://sqs." + b.region + ".amazonaws.com/123456789012/" + b.name
			return object{"id": url, "url": url, "arn": b.arn("sqs", b.name)}
		},
	},
	// CreateTopic gives back the topic that already has the name.
	"aws:sns/topic:Topic": {
		inputs:    map[string]input{"displayName": inPlace, "tags": inPlace},
		nameInput: "name",
		computed:  func(b birth) object { return object{"id": b.arn("sns", b.name), "arn": b.arn("sns", b.name)} },
	},
	"aws:sns/topicSubscription:TopicSubscription": {
		inputs: map[string]input{
			"topic":              replaces,
			"protocol":           replaces,
			"endpoint":           replaces,
			"rawMessageDelivery": {fallback: false},
		},
		computed: func(b birth) object {
			arn := fmt.Sprint(b.inputs["topic"], ":", b.serial)
			return object{"id": arn, "arn": arn}
		},
	},
	"aws:iam/role:Role": {
		inputs: map[string]input{
			"path":               {replaces: true, fallback: "/"},
			"assumeRolePolicy":   inPlace,
			"description":        inPlace,
			"maxSessionDuration": {fallback: 3600.0},
			"tags":               inPlace,
		},
		nameInput: "name",
		namespace: everywhere,
		computed: func(b birth) object {
			arn := fmt.Sprint("arn:aws:iam::123456789012:role", b.inputs["path"], b.name)
			return object{"id": b.name, "arn": arn, "uniqueId": "AROA" + b.serial}
		},
	},
	"aws:iam/rolePolicyAttachment:RolePolicyAttachment": {
		inputs:       map[string]input{"role": replaces, "policyArn": replaces},
		deletesFirst: true,
		computed:     func(b birth) object { return object{"id": fmt.Sprint(b.inputs["role"], "-", b.serial)} },
	},
	"aws:dynamodb/table:Table": {
		inputs: map[string]input{
			"hashKey":                   replaces,
			"tableClass":                {fallback: "STANDARD"},
			"deletionProtectionEnabled": {fallback: false},
			"tags":                      inPlace,
		},
		nameInput: "name",
		namespace: inRegion,
		computed:  func(b birth) object { return object{"id": b.name, "arn": b.arn("dynamodb", "table/"+b.name)} },
		guard:     "deletionProtectionEnabled",
	},
	"aws:cloudwatch/logGroup:LogGroup": {
		inputs: map[string]input{
			"logGroupClass":   {replaces: true, fallback: "STANDARD", isComputed: true},
			"retentionInDays": {fallback: 0.0},
			"tags":            inPlace,
		},
		nameInput: "name",
		namespace: inRegion,
		computed:  func(b birth) object { return object{"id": b.name, "arn": b.arn("logs", "log-group:"+b.name)} },
	},
	"aws:ssm/parameter:Parameter": {
		inputs:    map[string]input{"type": inPlace, "value": inPlace, "description": inPlace, "tags": inPlace},
		nameInput: "name",
		namespace: inRegion,
		computed:  func(b birth) object { return object{"id": b.name, "arn": b.arn("ssm", "parameter/"+b.name)} },
	},
	"aws:ec2/vpc:Vpc": {
		inputs: map[string]input{"cidrBlock": replaces, "enableDnsSupport": {fallback: true}, "tags": inPlace},
		computed: func(b birth) object {
			id := "vpc-" + b.serial
			return object{"id": id, "arn": b.arn("ec2", "vpc/"+id), "defaultSecurityGroupId": "sg-" + b.serial}
		},
	},
	"aws:ec2/subnet:Subnet": {
		inputs: map[string]input{
			"vpcId":               replaces,
			"cidrBlock":           replaces,
			"mapPublicIpOnLaunch": {fallback: false},
			"tags":                inPlace,
		},
		computed: func(b birth) object {
			return object{"id": "subnet-" + b.serial, "arn": b.arn("ec2", "subnet/subnet-"+b.serial)}
		},
	},
	"aws:ec2/securityGroup:SecurityGroup": {
		inputs: map[string]input{
			"vpcId":       replaces,
			"description": {replaces: true, fallback: "Managed by Pulumi"},
			"tags":        inPlace,
		},
		nameInput: "name",
		namespace: func(b birth) string { return fmt.Sprint(b.region, b.inputs["vpcId"]) },
		computed: func(b birth) object {
			return object{"id": "sg-" + b.serial, "arn": b.arn("ec2", "security-group/sg-"+b.serial)}
		},
	},
	"random:index/randomId:RandomId": {
		inputs:   map[string]input{"byteLength": replaces, "keepers": replaces},
		computed: func(b birth) object { return object{"id": "b64" + b.serial, "hex": b.serial} },
	},
	"random:index/randomPet:RandomPet": {
		inputs:   map[string]input{"length": {replaces: true, fallback: 2.0}, "keepers": replaces},
		computed: func(b birth) object { return object{"id": "pet" + b.serial + "-name"} },
	},
}

// settled gives each input's value once the provider has filled in those that are left out.
func (b behaviour) settled(inputs, state object) object {
	values := object{}
	for name, each := range b.inputs {
		value := inputs[name]
		if value == nil && each.isComputed {
			value = state[name]
		}
		if value == nil {
			value = each.fallback
		}
		if value != nil {
			values[name] = value
		}
	}
	if b.nameInput != "" {
		values[b.nameInput] = inputs[b.nameInput]
	}
	return values
}
