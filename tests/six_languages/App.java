import com.pulumi.Pulumi;
import com.pulumi.aws.ebs.*;
import com.pulumi.aws.sqs.*;
import com.pulumi.core.Alias;
import com.pulumi.resources.CustomResourceOptions;

public class App {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var zone = ctx.config().get("zone").orElse("«eu-west-1a→eu-west-1b»");
            var data = new Volume("data", VolumeArgs.builder().availabilityZone(zone).size(8).build());
            new Snapshot("backup", SnapshotArgs.builder().volumeId(data.id()).build());
            new Queue("«jobs→tasks»", QueueArgs.builder().delaySeconds(1).build(),
                CustomResourceOptions.builder()«→.aliases(Alias.builder().name("jobs").build())».build());
            new Queue("mail", QueueArgs.builder().delaySeconds(«1→2»).build());
            new Queue("kept", QueueArgs.builder().delaySeconds(«1→2»).build(),
                CustomResourceOptions.builder().ignoreChanges("delaySeconds").build());
            new Queue("guarded", QueueArgs.builder().name("«a→b»").build(), CustomResourceOptions.builder().protect(true).build());
            «new Queue("old");→»
        });
    }
}
