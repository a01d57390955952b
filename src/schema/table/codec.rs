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
        items.iter().for_each(|item| write(self, item));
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
            Shape::List(item) | Shape::Map(item) => {
                self.number(if matches!(shape, Shape::List(_)) {
                    LIST
                } else {
                    MAP
                });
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
            encoder.texts(&resource.aliases);
            let facts = &resource.replacement;
            let optional = [
                (RESOURCE_IN_PLACE, &facts.in_place),
                (RESOURCE_WHEN_ADDED, &facts.when_added),
                (RESOURCE_WHEN_REMOVED, &facts.when_removed),
            ];
            let present = optional.iter().filter(|(_, paths)| !paths.is_empty());
            let component = if resource.is_component {
                RESOURCE_COMPONENT
            } else {
                0
            };
            encoder.number(
                present
                    .clone()
                    .fold(component, |flags, (flag, _)| flags | flag),
            );
            encoder.shape(&resource.inputs, &mut unseen);
            encoder.shape(&resource.outputs, &mut unseen);
            encoder.texts(&facts.injected);
            encoder.texts(&facts.create_only);
            encoder.texts(&facts.conditionally_create_only);
            encoder.texts(&facts.by_provider);
            encoder.texts(&facts.sometimes_by_provider);
            present.for_each(|(_, paths)| encoder.texts(paths));
        });
        self.list(objects, |encoder, object| {
            encoder.list(&object.properties, |encoder, property| {
                encoder.text(&property.name);
                let secret = if property.secret { PROPERTY_SECRET } else { 0 };
                let set = if property.is_set { PROPERTY_SET } else { 0 };
                encoder.number(
                    secret
                        | set
                        | property
                            .python_name
                            .as_ref()
                            .map_or(0, |_| PROPERTY_PYTHON_NAME),
                );
                if let Some(name) = &property.python_name {
                    encoder.text(name);
                }
                encoder.shape(&property.shape, &mut unseen);
            });
        });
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

    /// The tokens are left empty: the index holds them.
    pub fn block(&mut self) -> Option<Vec<ResourceSchema>> {
        let mut unseen = 0;
        let mut resources = self.list(|decoder| {
            let (aliases, flags) = (decoder.texts()?, decoder.number()?);
            Some(ResourceSchema {
                token: String::new(),
                aliases,
                is_component: flags & RESOURCE_COMPONENT != 0,
                inputs: decoder.shape(&mut unseen, 0)?,
                outputs: decoder.shape(&mut unseen, 0)?,
                objects: Arc::default(),
                replacement: Replacement {
                    injected: decoder.texts()?,
                    create_only: decoder.texts()?,
                    conditionally_create_only: decoder.texts()?,
                    by_provider: decoder.texts()?,
                    sometimes_by_provider: decoder.texts()?,
                    in_place: decoder.texts_if(flags & RESOURCE_IN_PLACE != 0)?,
                    when_added: decoder.texts_if(flags & RESOURCE_WHEN_ADDED != 0)?,
                    when_removed: decoder.texts_if(flags & RESOURCE_WHEN_REMOVED != 0)?,
                },
            })
        })?;
        let objects: Arc<[Object]> = self
            .list(|decoder| {
                Some(Object {
                    properties: decoder.list(|decoder| decoder.property(&mut unseen))?,
                })
            })?
            .into();
        resources
            .iter_mut()
            .for_each(|resource| resource.objects = Arc::clone(&objects));
        (unseen as usize <= objects.len()).then_some(resources)
    }
}
