//! The addresses that `moved`, `import` and `removed` blocks write.

use crate::model::{Address, Instance, Key, Name};
use crate::path::{PropertyPath, Step};

pub(super) fn parse(written: &str) -> Option<Address> {
    let (path, are_quoted) = PropertyPath::parse_traversal(written).ok()?;
    let mut steps = path.0.iter().zip(are_quoted).peekable();
    let mut modules = Vec::new();
    loop {
        let token = steps.next()?.0.as_key()?;
        let label = steps.next()?.0.as_key()?.into();
        let key = match steps.next_if(|(step, is_quoted)| *is_quoted || step.as_key().is_none()) {
            Some((Step::Key(key), _)) => Some(Key::Text(Name::Known(key.as_str().into()))),
            Some((Step::Index(index), _)) => Some(Key::Index(u64::try_from(*index).ok()?)),
            Some((Step::Wildcard, _)) | None => None,
        };
        let instance = Instance { label, key };
        if steps.peek().is_none() {
            return Some(Address::Block {
                modules,
                token: token.into(),
                instance,
            });
        }
        if token != Address::MODULE {
            return None;
        }
        modules.push(instance);
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn each_way_to_write_an_address_gives_the_same_one() {
        let read = |written| parse(written).map(|address| address.to_string());
        assert_eq!(parse("a.b.0"), parse("a . b[ 0 ]"));
        assert_ne!(parse("a.b[0]"), parse("a.b[\"0\"]"));
        for written in ["a.b", "module.m", "module.m[1].module.n.a.b[\"x.y[0]\"]"] {
            assert_eq!(read(written).as_deref(), Some(written));
        }
        assert_eq!(read("a.b[each.key]"), None);
        assert_eq!(read("a"), None);
        assert_eq!(read("a.b.c.d"), None);
    }
}
