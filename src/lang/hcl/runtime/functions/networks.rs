//! Functions of IP networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use super::call::{Call, Function, Outcome, Stop, require};

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "cidrhost" => host,
        "cidrnetmask" => |call| match network(call, 0)? {
            IpNet::V4(network) => call.string(network.netmask().to_string()),
            IpNet::V6(_) => Err(Stop::Fails),
        },
        "cidrsubnet" => subnet,
        "cidrsubnets" => subnets,
        "cidrcontains" => contains,
        _ => return None,
    })
}

/// Terraform also takes some spellings that the library does not, such as leading zeros.
fn network(call: &mut Call<'_, '_>, index: usize) -> Outcome<IpNet> {
    let text = call.text(index)?;
    require(text.contains('/'))?;
    let network: IpNet = text.parse().map_err(|_| Stop::Unknown)?;
    // One that holds every address has a size that no number here can hold.
    if network.max_prefix_len() - network.prefix_len() == 128 {
        return Err(Stop::Unknown);
    }
    Ok(network.trunc())
}

/// How many addresses a part of the network has whose prefix is longer by `extra` bits.
fn size(network: IpNet, extra: i64) -> Outcome<u128> {
    let free = i64::from(network.max_prefix_len() - network.prefix_len());
    require((0..=free).contains(&extra))?;
    Ok(1 << (free - extra))
}

fn address_at(network: IpNet, offset: u128) -> Outcome<IpAddr> {
    require(offset < size(network, 0)?)?;
    Ok(match network.network() {
        IpAddr::V4(start) => Ipv4Addr::from(u32::from(start) + offset as u32).into(),
        IpAddr::V6(start) => Ipv6Addr::from(u128::from(start) + offset).into(),
    })
}

fn part_at(network: IpNet, offset: u128, extra: i64) -> Outcome<String> {
    let length = i64::from(network.prefix_len()) + extra;
    Ok(format!("{}/{length}", address_at(network, offset)?))
}

/// A negative number counts from the end.
fn host(call: &mut Call<'_, '_>) -> Outcome {
    let (network, number) = (network(call, 0)?, call.integer(1)?);
    let offset = match u128::try_from(number) {
        Ok(offset) => Some(offset),
        Err(_) => size(network, 0)?.checked_sub(number.unsigned_abs().into()),
    };
    call.string(address_at(network, offset.ok_or(Stop::Fails)?)?.to_string())
}

fn subnet(call: &mut Call<'_, '_>) -> Outcome {
    let (network, extra, number) = (network(call, 0)?, call.integer(1)?, call.integer(2)?);
    let number = u128::try_from(number).map_err(|_| Stop::Unknown)?;
    let offset = size(network, extra)?
        .checked_mul(number)
        .ok_or(Stop::Fails)?;
    call.string(part_at(network, offset, extra)?)
}

/// Each starts at the first place after the last one that fits its size.
fn subnets(call: &mut Call<'_, '_>) -> Outcome {
    let network = network(call, 0)?;
    let (mut parts, mut offset) = (Vec::new(), 0_u128);
    for position in 1..call.args.len() {
        let extra = call.integer(position)?;
        require((1..=32).contains(&extra))?;
        let size = size(network, extra)?;
        offset = offset.next_multiple_of(size);
        parts.push(part_at(network, offset, extra)?);
        offset += size;
    }
    call.strings(parts)
}

fn contains(call: &mut Call<'_, '_>) -> Outcome {
    let outer = network(call, 0)?;
    let inner = match call.text(1)?.parse::<IpAddr>() {
        Ok(address) => IpNet::from(address),
        Err(_) => network(call, 1)?,
    };
    require(outer.max_prefix_len() == inner.max_prefix_len())?;
    call.bool(outer.contains(&inner))
}
