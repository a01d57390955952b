//! Dummy credentials and endpoints on the stub, without which providers crash as they plan.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use serde_json::{Value, json};

use super::sandbox::Sandbox;

const NIL: &str = "00000000-0000-0000-0000-000000000000";

pub fn of(provider: &str, stub: &str) -> Value {
    match provider {
        "aws" => json!({
            "region": "us-east-1", "access_key": "dummy", "secret_key": "dummy", "max_retries": 1,
            "skip_credentials_validation": true, "skip_metadata_api_check": "true",
            "skip_region_validation": true, "skip_requesting_account_id": true,
        }),
        "google" | "google-beta" => json!({
            "access_token": "dummy", "project": "dummy", "region": "us-central1", "zone": "us-central1-a",
            "add_terraform_attribution_label": false, "request_timeout": "1s",
        }),
        "azurerm" => json!({
            "subscription_id": NIL, "use_cli": true, "use_msi": false, "resource_provider_registrations": "none",
            "features": [{}], "enhanced_validation": [{ "locations": false, "resource_providers": false }],
        }),
        "azuread" => json!({ "use_cli": true, "use_msi": false }),
        "docker" => {
            json!({ "host": stub.replace("http", "tcp"), "disable_docker_daemon_check": true })
        }
        "kubernetes" => json!({ "host": stub }),
        "cloudflare" => json!({ "api_token": "d".repeat(40), "base_url": stub }),
        "datadog" => json!({
            "api_key": "dummy", "app_key": "dummy", "api_url": stub, "validate": "false",
            "http_client_retry_enabled": "false",
        }),
        "digitalocean" => json!({ "token": "dummy", "api_endpoint": stub, "http_retry_max": 0 }),
        "github" => json!({ "base_url": format!("{stub}/"), "max_retries": 0 }),
        "fastly" => json!({ "api_key": "dummy", "base_url": stub }),
        "keycloak" => {
            json!({ "url": stub, "client_id": "dummy", "client_secret": "dummy", "initial_login": false })
        }
        "vault" => json!({
            "address": stub, "token": "dummy", "skip_child_token": true, "max_retries": 0,
            "skip_get_vault_version": true, "vault_version_override": "1.20.0",
        }),
        "hcloud" => json!({ "token": "d".repeat(64), "endpoint": stub }),
        "postgresql" => {
            json!({ "host": "127.0.0.1", "expected_version": "16.0.0", "connect_timeout": 1 })
        }
        _ => json!({}),
    }
}

pub fn install_files(sandbox: &Sandbox) -> Result<()> {
    // helm loads a release's chart as it plans. The folders bear the names that the probe tries.
    for name in ["first", "second"] {
        let folder = sandbox.home().join(name);
        fs::create_dir(&folder)?;
        fs::write(
            folder.join("Chart.yaml"),
            format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n"),
        )?;
    }
    install_azure_cli_stub(sandbox)
}

/// The Azure providers take a token from `az`. This one prints an unsigned token that names nobody.
fn install_azure_cli_stub(sandbox: &Sandbox) -> Result<()> {
    // The claims are {"oid":"0","tid":"0"}.
    let account = json!({
        "azure-cli": "2.70.0", "id": NIL, "tenantId": NIL, "isDefault": true, "environmentName": "AzureCloud",
        "user": { "name": "dummy", "type": "user" }, "tokenType": "Bearer",
        "accessToken": "e30.eyJvaWQiOiIwIiwidGlkIjoiMCJ9.e30", "expiresOn": "2099-01-01 00:00:00.000000",
    });
    let path = sandbox.home().join("az");
    fs::write(
        &path,
        format!(
            "#!/bin/sh\ncase \"$2\" in list) echo '[{account}]' ;; *) echo '{account}' ;; esac\n"
        ),
    )?;
    Ok(fs::set_permissions(
        &path,
        fs::Permissions::from_mode(0o755),
    )?)
}
