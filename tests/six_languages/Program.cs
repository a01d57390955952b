using Pulumi;
using Pulumi.Aws.Ebs;
using Pulumi.Aws.Sqs;

return await Deployment.RunAsync(() =>
{
    var zone = new Config().Get("zone") ?? "«eu-west-1a→eu-west-1b»";
    var data = new Volume("data", new() { AvailabilityZone = zone, Size = 8 });
    new Snapshot("backup", new() { VolumeId = data.Id });
    new Queue("«jobs→tasks»", new() { DelaySeconds = 1 }, new() { Aliases = { «→new Alias { Name = "jobs" }» } });
    new Queue("mail", new() { DelaySeconds = «1→2» });
    new Queue("kept", new() { DelaySeconds = «1→2» }, new() { IgnoreChanges = { "delaySeconds" } });
    new Queue("guarded", new() { Name = "«a→b»" }, new() { Protect = true });
    «new Queue("old");→»
});
