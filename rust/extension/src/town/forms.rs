//! A batch's models and forms, and which form a piece takes.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use timeworn_core::glam::Mat3;
use timeworn_core::kit::Berth;
use timeworn_core::parts::TRIANGLE_BUDGET;
use timeworn_core::town::Town;

use super::form::{Casting, Form};
use super::source::{Source, name_of};
use crate::scene::shape_of;

/// A model is baked for at most this many sizes. Further ones stretch the nearest.
const MAX_SIZES: usize = 12;
/// What a kit's piece is taken to add to its own triangles, for the size of its cells.
const PIECE_TRIANGLES: usize = TRIANGLE_BUDGET / 10;
/// Rounding alone makes shapes differ by this much.
const NOISE: f32 = 1e-3;

/// For one model and berth: the inverse of each form's shape, and its number.
type Sizes = Vec<(Mat3, u32)>;

#[derive(Default)]
pub struct Forms {
    pub all: BTreeMap<u32, Form>,
    sources: FxHashMap<(InstanceId, Option<String>), Rc<Source>>,
    sizes: FxHashMap<(*const Source, Option<Berth>), Sizes>,
    next: u32,
}

impl Forms {
    /// With no `name` it takes the resource's own.
    pub fn source(
        &mut self,
        resource: Gd<Resource>,
        name: Option<String>,
    ) -> Result<Rc<Source>, String> {
        let key = (resource.instance_id(), name);
        if let Some(source) = self.sources.get(&key) {
            return Ok(source.clone());
        }
        let name = key.1.clone().unwrap_or_else(|| name_of(&resource));
        let source = Rc::new(Source::new(resource, name)?);
        self.sources.insert(key, source.clone());
        Ok(source)
    }

    /// In the order in which they came.
    pub fn castings(&self) -> impl Iterator<Item = &Casting> {
        self.all.values().filter_map(|form| form.casting.as_ref())
    }

    /// The form for a piece with this basis. One whose size is within `tolerance` of it will do.
    pub fn choose(
        &mut self,
        town: &mut Town,
        (source, berth): (&Rc<Source>, Option<Berth>),
        basis: Mat3,
        tolerance: f32,
    ) -> u32 {
        let (shape, key) = (shape_of(basis), (Rc::as_ptr(source), berth));
        let sizes = self.sizes.get(&key).map_or(&[][..], Vec::as_slice);
        let gaps = sizes.iter().map(|&(inverse, form)| (shape * inverse, form));
        let mut gaps =
            gaps.filter(|(stretch, _)| stretch.determinant() > 0.0).map(|(stretch, form)| {
                let off = (stretch - Mat3::IDENTITY).abs().to_cols_array();
                (off.into_iter().fold(0.0, f32::max), form)
            });
        let nearest = gaps.clone().min_by(|a, b| a.0.total_cmp(&b.0));
        // The earliest, so that a wider tolerance merges forms.
        let near_enough = gaps.find(|(gap, _)| *gap <= tolerance + NOISE);
        if let Some((_, form)) = near_enough.or(nearest.filter(|_| sizes.len() >= MAX_SIZES)) {
            return form;
        }
        let mut form = Form::new(Some(Casting::new(source.clone(), basis, berth)));
        if let Some((_, nearest)) = nearest {
            form.body = self.all[&nearest].body.lend();
        }
        let added = if berth.is_some() { PIECE_TRIANGLES } else { TRIANGLE_BUDGET };
        let form = self.open(town, form, source.triangles + added);
        self.sizes.entry(key).or_default().push((shape.inverse(), form));
        form
    }

    pub fn open(&mut self, town: &mut Town, form: Form, triangles: usize) -> u32 {
        self.next += 1;
        town.open_group(self.next, triangles);
        self.all.insert(self.next, form);
        self.next
    }

    /// Lets go of the forms that no piece has, and of their models.
    pub fn sweep(&mut self, town: &mut Town) {
        self.all.retain(|&form, _| !town.close_if_empty(form));
        self.sizes.retain(|_, sizes| {
            sizes.retain(|(_, form)| self.all.contains_key(form));
            !sizes.is_empty()
        });
        self.sources.retain(|_, source| Rc::strong_count(source) > 1);
    }
}
