//! Random programs, and their mutants.

use crate::forms::{BLOCK, FORMS, Form, Language, PROGRAM, Place};

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// What is around a node.
#[derive(Clone, Copy)]
pub struct Site {
    language: Language,
    variables: usize,
    has_item: bool,
    is_in_loop: bool,
    is_in_function: bool,
    is_in_procedure: bool,
}

impl Site {
    fn admits(&self, form: &Form) -> bool {
        let is_in_place = match form.place {
            Place::Anywhere => true,
            Place::InLoop => self.is_in_loop,
            Place::InProcedure => self.is_in_procedure,
            Place::OutsideFunctions => !self.is_in_function,
            Place::OutsideProcedures => !self.is_in_procedure,
            Place::WithItem => self.has_item,
            Place::AfterVariable(number) => number < self.variables,
        };
        is_in_place && !form.written[self.language as usize].is_empty()
    }
}

#[derive(Clone)]
pub struct Node {
    pub form: &'static Form,
    pub parts: Vec<Self>,
    pub number: usize,
    site: Site,
}

struct Builder<'r> {
    random: &'r mut Random,
    nodes: usize,
}

impl Builder<'_> {
    fn finish(&mut self, form: &'static Form, parts: Vec<Node>, site: Site) -> Node {
        self.nodes += 1;
        Node {
            form,
            parts,
            number: self.nodes,
            site,
        }
    }

    fn block(&mut self, sort: char, length: usize, depth: usize, site: Site) -> Node {
        let parts = (0..length).map(|_| self.node(sort, depth, site)).collect();
        self.finish(&BLOCK, parts, site)
    }

    /// The forms with fewer parts are all that is left at depth 0.
    fn node(&mut self, sort: char, depth: usize, site: Site) -> Node {
        let mut forms: Vec<&Form> = FORMS
            .iter()
            .filter(|form| form.sort == sort && site.admits(form))
            .collect();
        let has_block = |form: &Form| form.parts.contains(['K', 'k']);
        match sort {
            'S' if depth == 0 || self.random.below(2) == 0 => forms.retain(|form| !has_block(form)),
            'S' => forms.retain(|form| has_block(form) || form.name.contains("bucket")),
            'D' => {}
            _ if depth == 0 => forms.retain(|form| matches!(form.parts, "" | "W")),
            _ => {}
        }
        // Uniform choice would leave few jumps and items.
        let rare = forms.iter().copied();
        let rare: Vec<&Form> = rare
            .filter(|form| matches!(form.place, Place::InLoop | Place::WithItem))
            .collect();
        forms.extend(rare.repeat(2));
        let form = forms[self.random.below(forms.len())];
        let mut parts = Vec::new();
        for part in form.parts.chars() {
            let inner = Site {
                has_item: (site.has_item || part.is_lowercase()) && part != 'F',
                is_in_loop: site.is_in_loop || part == 'k',
                ..site
            };
            let below = match sort {
                'S' | 'D' => self.random.below(3),
                _ => depth.saturating_sub(1),
            };
            parts.push(match part.to_ascii_uppercase() {
                'K' => {
                    let length = 1 + self.random.below(3);
                    self.block('S', length, depth - 1, inner)
                }
                'F' => self.node('T', below, inner),
                sort => self.node(sort, below, inner),
            });
        }
        self.finish(form, parts, site)
    }
}

impl Node {
    pub fn program(language: Language, random: &mut Random) -> Self {
        let site = Site {
            language,
            variables: 2,
            has_item: false,
            is_in_loop: false,
            is_in_function: false,
            is_in_procedure: false,
        };
        let defining = |variables| Site {
            variables,
            is_in_function: true,
            ..site
        };
        let function = Site {
            has_item: true,
            ..defining(2)
        };
        let procedure = Site {
            has_item: true,
            is_in_procedure: true,
            ..site
        };
        let mut builder = Builder { random, nodes: 0 };
        let mut parts = vec![
            builder.node('W', 0, site),
            builder.node('W', 0, site),
            builder.node('T', 1, defining(0)),
            builder.node('T', 1, defining(1)),
        ];
        if matches!(language, Language::TypeScript | Language::Python) {
            parts.push(builder.node('T', 2, function));
            parts.push(builder.block('S', 2, 1, procedure));
            parts.push(builder.block('S', 4, 2, site));
        } else {
            parts.push(builder.block('D', 3, 0, site));
        }
        builder.finish(&PROGRAM, parts, site)
    }

    fn size(&self) -> usize {
        1 + self.parts.iter().map(Self::size).sum::<usize>()
    }

    fn nth(&mut self, mut index: usize) -> &mut Self {
        if index == 0 {
            return self;
        }
        index -= 1;
        for part in &mut self.parts {
            if index < part.size() {
                return part.nth(index);
            }
            index -= part.size();
        }
        unreachable!("the index is below the size")
    }

    /// The program with one token changed, one statement gone, or two neighbours swapped.
    pub fn mutant(&self, random: &mut Random) -> Self {
        let mut mutant = self.clone();
        loop {
            let node = mutant.nth(random.below(self.size()));
            if node.form.sort == 'K' && node.parts.len() > 1 {
                let position = random.below(node.parts.len() - 1);
                match random.below(2) {
                    0 => drop(node.parts.remove(position)),
                    _ => node.parts.swap(position, position + 1),
                }
                return mutant;
            }

            let is_alike = |other: &&Form| {
                (other.sort, other.parts) == (node.form.sort, node.form.parts)
                    && other.name != node.form.name
                    && node.site.admits(other)
            };
            let others: Vec<&Form> = FORMS.iter().filter(is_alike).collect();
            if !others.is_empty() {
                node.form = others[random.below(others.len())];
                return mutant;
            }
        }
    }
}
