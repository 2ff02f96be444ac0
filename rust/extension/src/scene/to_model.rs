//! Turns a survey into the plain model that the bake takes.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use timeworn_core::model::{Material, Model, Piece, Placed, Rule, Texture};
use timeworn_core::surface::{Kind, ScaledModel};

use super::material_facts;
use super::piece::SurveyedMaterial;
use super::survey::Survey;
use super::textures::{Detail, read_in_steps};
use crate::jobs::Pace;

impl Survey {
    /// Has its textures read as far as `pace` allows, and says whether `to_model` would find all at hand.
    /// They stay so while `kept` holds them.
    pub fn read_textures(&self, detail: Detail, kept: &mut Vec<Arc<Texture>>, pace: Pace) -> bool {
        let all = self.pieces.iter().flat_map(|piece| &piece.materials);
        let distinct: FxHashMap<_, _> = all.map(|own| (Rc::as_ptr(own), &own.material)).collect();
        let maps = distinct.into_values().flat_map(|own| material_facts::maps(own.as_ref()));
        let read =
            Vec::from_iter(maps.map(|(_, map, side)| read_in_steps(&map, side, detail, pace)));
        if detail == Detail::Pixels {
            *kept = read.iter().flatten().flatten().cloned().collect();
        }
        read.iter().all(Option::is_some)
    }

    /// It was taken at `meters_per_unit`.
    pub fn with_scale<T>(&self, meters_per_unit: f32, ask: impl FnOnce(&ScaledModel) -> T) -> T {
        let size = Placed::bounds_of(self.pieces.iter().map(|piece| &piece.placed)).size();
        let read =
            |with_pixels| self.to_model(if with_pixels { Detail::Pixels } else { Detail::Keys });
        ask(&ScaledModel { content: self.content, meters_per_unit, size, read: &read })
    }

    pub fn to_model(&self, detail: Detail) -> Model {
        let mut known = FxHashMap::default();
        let mut plain = |surveyed: &Rc<SurveyedMaterial>| {
            known
                .entry(Rc::as_ptr(surveyed))
                .or_insert_with(|| Arc::new(plain_material(surveyed, detail)))
                .clone()
        };
        let pieces = (self.pieces.iter())
            .map(|piece| Piece {
                placed: piece.placed.clone(),
                materials: piece.materials.iter().map(&mut plain).collect(),
                named_kind: piece.named_kind,
                visible: piece.visible,
                orders: piece.orders,
            })
            .collect();
        Model {
            pieces,
            ground: self.ground.clone(),
            authored_groups: self.authored_groups,
            ruin_detail: self.ruin_detail,
            volumes: self.volumes.clone(),
            stacking: self.stacking,
        }
    }
}

fn plain_material(surveyed: &SurveyedMaterial, detail: Detail) -> Material {
    let facts = material_facts::facts(surveyed.material.as_ref(), detail);
    let ruled = surveyed.rules.iter().find(|rule| rule.is_whole()).map(|rule| rule.kind);
    let rules = match surveyed.spec {
        Ok(_) => surveyed.rules.clone(),
        // It still shelters what is behind it, and vines keep off it if it is glass.
        Err(_) => {
            let kind = ruled.or(facts.named_kind).filter(|&kind| kind == Kind::Glass);
            vec![Rule::whole(kind.unwrap_or(Kind::Unaged))]
        }
    };
    Material { rules, ..facts }
}
