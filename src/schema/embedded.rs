//! The tables that ship inside the binary.

use std::sync::{Arc, LazyLock};

use super::table::Table;

static BYTES: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/tables.rs"));

static TABLES: LazyLock<Vec<Arc<Table>>> = LazyLock::new(|| {
    BYTES
        .iter()
        .filter_map(|&bytes| Table::open(bytes).ok())
        .map(Arc::new)
        .collect()
});

pub fn embedded_tables() -> &'static [Arc<Table>] {
    &TABLES
}

/// The npm package that an unbound name such as `aws`, `k8s` or `azure_native` stands for.
pub fn package_of_unbound_name(name: &str) -> Option<&'static str> {
    let name = match name {
        "k8s" => "kubernetes",
        "proxmox" => "proxmoxve",
        name => name,
    };
    if name.starts_with(char::is_uppercase) {
        return None;
    }
    let letters = |text: &'static str| text.bytes().filter(|&byte| byte != b'-');
    let wanted = || {
        name.bytes()
            .filter(|&byte| byte != b'_')
            .map(|byte| byte.to_ascii_lowercase())
    };
    let table = embedded_tables()
        .iter()
        .find(|table| letters(&table.info().name).eq(wanted()))?;
    table.info().node_packages.first().map(String::as_str)
}
