import * as pulumi from "@pulumi/pulumi";
import * as vsphere from "@pulumi/vsphere";

const config = new pulumi.Config();
const sizes = config.requireObject<number[]>("diskSizes");

new vsphere.VirtualMachine("build-agent", {
    resourcePoolId: config.require("pool"),
    disks: sizes.map((size, unit) => ({ label: `disk${unit}`, size, unitNumber: unit })),
}, {
    ignoreChanges: [
        "disks[*].datastoreId",
        "defaultIpAddress",
        "annotation",
    ],
});
