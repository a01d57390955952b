//! The bytes of a table's header and blocks. `docs/schemas.md` describes the layout.

use std::sync::Arc;

use crate::schema::package::{MAX_SHAPE_DEPTH, PackageInfo, Resource};
use crate::schema::{Object, ObjectId, Property, Replacement, ResourceSchema, Shape};

// Flags are variable-length numbers and readers ignore unknown bits, so there is room for more.
const PROPERTY_SECRET: usize = 1;
const PROPERTY_PYTHON_NAME: usize = 2;
const PROPERTY_SET: usize = 4;
const RESOURCE_COMPONENT: usize = 1;
const RESOURCE_IN_PLACE: usize = 2;
const RESOURCE_WHEN_ADDED: usize = 4;
const RESOURCE_WHEN_REMOVED: usize = 8;
// These two are of format 2.
const RESOURCE_DEFAULTS: usize = 16;
const RESOURCE_NAMED_BY: usize = 32;

const SCALAR: usize = 0;
const ANY: usize = 1;
const LIST: usize = 2;
const MAP: usize = 3;
const OBJECT: usize = 4;
const UNION: usize = 5;

#[derive(Default)]
pub(super) struct Encoder {
    pub bytes: Vec<u8>,
}

impl Encoder {
    pub fn number(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    /// A terminator compresses better than a length.
    fn text(&mut self, text: &str) {
        self.bytes.extend(text.bytes().filter(|&byte| byte != 0));
        self.bytes.push(0);
    }

    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.number(items.len());
        for item in items {
            write(self, item);
        }
    }

    fn texts(&mut self, texts: &[String]) {
        self.list(texts, |encoder, text| encoder.text(text));
    }

    pub fn info(&mut self, info: &PackageInfo) {
        self.text(&info.name);
        self.text(&info.version);
        self.texts(&info.node_packages);
        self.text(&info.python_package);
    }

    /// An object is stored as its distance from the next unseen one, which is mostly zero.
    fn shape(&mut self, shape: &Shape, unseen: &mut ObjectId) {
        match shape {
            Shape::Scalar => self.number(SCALAR),
            Shape::Any => self.number(ANY),
            Shape::List(item) => {
                self.number(LIST);
                self.shape(item, unseen);
            }
            Shape::Map(item) => {
                self.number(MAP);
                self.shape(item, unseen);
            }
            Shape::Object(id) => {
                self.number(OBJECT);
                self.number(unseen.wrapping_sub(*id) as usize);
                *unseen = (*unseen).max(id.saturating_add(1));
            }
            Shape::Union(members) => {
                self.number(UNION);
                self.list(members, |encoder, member| encoder.shape(member, unseen));
            }
        }
    }

    pub fn block(&mut self, resources: &[Resource], objects: &[Object]) {
        let mut unseen = 0;
        self.list(resources, |encoder, resource| {
            encoder.resource(resource, &mut unseen)
        });
        self.list(objects, |encoder, object| {
            encoder.list(&object.properties, |encoder, property| {
                encoder.property(property, &mut unseen)
            });
        });
    }

    fn flags(&mut self, flags: &[(usize, bool)]) {
        let set = flags.iter().filter(|(_, is_set)| *is_set);
        self.number(set.map(|(flag, _)| flag).sum());
    }

    fn resource(&mut self, resource: &Resource, unseen: &mut ObjectId) {
        let facts = &resource.replacement;
        self.texts(&resource.aliases);
        self.flags(&[
            (RESOURCE_COMPONENT, resource.is_component),
            (RESOURCE_IN_PLACE, !facts.in_place.is_empty()),
            (RESOURCE_WHEN_ADDED, !facts.when_added.is_empty()),
            (RESOURCE_WHEN_REMOVED, !facts.when_removed.is_empty()),
            (RESOURCE_DEFAULTS, !facts.defaults.is_empty()),
            (RESOURCE_NAMED_BY, !facts.named_by.is_empty()),
        ]);
        self.shape(&resource.inputs, unseen);
        self.shape(&resource.outputs, unseen);
        self.texts(&facts.injected);
        self.texts(&facts.create_only);
        self.texts(&facts.conditionally_create_only);
        self.texts(&facts.by_provider);
        self.texts(&facts.sometimes_by_provider);
        for paths in [
            &facts.in_place,
            &facts.when_added,
            &facts.when_removed,
            &facts.defaults,
            &facts.named_by,
        ] {
            if !paths.is_empty() {
                self.texts(paths);
            }
        }
    }

    fn property(&mut self, property: &Property, unseen: &mut ObjectId) {
        self.text(&property.name);
        self.flags(&[
            (PROPERTY_SECRET, property.secret),
            (PROPERTY_PYTHON_NAME, property.python_name.is_some()),
            (PROPERTY_SET, property.is_set),
        ]);
        if let Some(name) = &property.python_name {
            self.text(name);
        }
        self.shape(&property.shape, unseen);
    }
}

/// Every method gives `None` for bytes that an [`Encoder`] did not write.
pub(super) struct Decoder<'a> {
    pub rest: &'a [u8],
}

impl Decoder<'_> {
    pub fn number(&mut self) -> Option<usize> {
        let mut value = 0u64;
        for shift in (0..35).step_by(7) {
            let (&byte, rest) = self.rest.split_first()?;
            self.rest = rest;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return u32::try_from(value).ok().map(|value| value as usize);
            }
        }
        None
    }

    fn text(&mut self) -> Option<String> {
        let (text, rest) = self.rest.split_at(memchr::memchr(0, self.rest)?);
        self.rest = rest.get(1..)?;
        str::from_utf8(text).ok().map(str::to_owned)
    }

    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let length = self.number()?;
        let mut items = Vec::with_capacity(length.min(256));
        for _ in 0..length {
            items.push(read(self)?);
        }
        Some(items)
    }

    fn texts(&mut self) -> Option<Vec<String>> {
        self.list(Self::text)
    }

    pub fn info(&mut self) -> Option<PackageInfo> {
        Some(PackageInfo {
            name: self.text()?,
            version: self.text()?,
            node_packages: self.texts()?,
            python_package: self.text()?,
        })
    }

    fn shape(&mut self, unseen: &mut ObjectId, depth: usize) -> Option<Shape> {
        Some(match self.number()? {
            _ if depth > MAX_SHAPE_DEPTH => return None,
            SCALAR => Shape::Scalar,
            ANY => Shape::Any,
            LIST => Shape::List(Box::new(self.shape(unseen, depth + 1)?)),
            MAP => Shape::Map(Box::new(self.shape(unseen, depth + 1)?)),
            OBJECT => {
                let id = unseen.wrapping_sub(self.number()? as ObjectId);
                *unseen = (*unseen).max(id.saturating_add(1));
                Shape::Object(id)
            }
            UNION => Shape::Union(self.list(|decoder| decoder.shape(unseen, depth + 1))?),
            _ => return None,
        })
    }

    fn property(&mut self, unseen: &mut ObjectId) -> Option<Property> {
        let name = self.text()?;
        let flags = self.number()?;
        let python_name = if flags & PROPERTY_PYTHON_NAME == 0 {
            None
        } else {
            Some(self.text()?)
        };
        Some(Property {
            name,
            python_name,
            shape: self.shape(unseen, 0)?,
            secret: flags & PROPERTY_SECRET != 0,
            is_set: flags & PROPERTY_SET != 0,
        })
    }

    fn texts_if(&mut self, is_present: bool) -> Option<Vec<String>> {
        if is_present {
            self.texts()
        } else {
            Some(Vec::new())
        }
    }

    /// The token is left empty, since the index holds it, and so are the objects, which follow every resource.
    fn resource(&mut self, unseen: &mut ObjectId) -> Option<ResourceSchema> {
        let (aliases, flags) = (self.texts()?, self.number()?);
        Some(ResourceSchema {
            token: String::new(),
            aliases,
            is_component: flags & RESOURCE_COMPONENT != 0,
            inputs: self.shape(unseen, 0)?,
            outputs: self.shape(unseen, 0)?,
            objects: Arc::default(),
            replacement: Replacement {
                injected: self.texts()?,
                create_only: self.texts()?,
                conditionally_create_only: self.texts()?,
                by_provider: self.texts()?,
                sometimes_by_provider: self.texts()?,
                in_place: self.texts_if(flags & RESOURCE_IN_PLACE != 0)?,
                when_added: self.texts_if(flags & RESOURCE_WHEN_ADDED != 0)?,
                when_removed: self.texts_if(flags & RESOURCE_WHEN_REMOVED != 0)?,
                defaults: self.texts_if(flags & RESOURCE_DEFAULTS != 0)?,
                named_by: self.texts_if(flags & RESOURCE_NAMED_BY != 0)?,
            },
        })
    }

    fn object(&mut self, unseen: &mut ObjectId) -> Option<Object> {
        let properties = self.list(|decoder| decoder.property(unseen))?;
        Some(Object { properties })
    }

    pub fn block(&mut self) -> Option<Vec<ResourceSchema>> {
        let mut unseen = 0;
        let mut resources = self.list(|decoder| decoder.resource(&mut unseen))?;
        let objects: Arc<[Object]> = self.list(|decoder| decoder.object(&mut unseen))?.into();
        if unseen as usize > objects.len() {
            return None;
        }
        for resource in &mut resources {
            resource.objects = Arc::clone(&objects);
        }
        Some(resources)
    }
}
