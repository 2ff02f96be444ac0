//! What stands above the 3D view: "Age This Building", and the progress of long bakes.

use std::time::{Duration, Instant};

use godot::classes::control::SizeFlags;
use godot::classes::{Button, EditorInterface, HBoxContainer, IHBoxContainer, Label, ProgressBar};
use godot::prelude::*;

use super::widgets::{button, own_icon};
use super::wrap;
use crate::assets::bakes;

/// A shorter bake would only make the bar flash.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(GodotClass)]
#[class(tool, internal, base = HBoxContainer)]
pub struct TimewornToolbar {
    age: Gd<Button>,
    baking: Gd<HBoxContainer>,
    bar: Gd<ProgressBar>,
    again: Gd<Button>,
    busy_since: Option<Instant>,
    base: Base<HBoxContainer>,
}

#[godot_api]
impl IHBoxContainer for TimewornToolbar {
    fn init(base: Base<HBoxContainer>) -> Self {
        let tooltip = "Puts the selected model below an AgedBuilding, with a look and vines.";
        let age = button(wrap::TITLE, tooltip, wrap::age_selected);
        let again = button("Bake Again", "Starts the bakes that were canceled.", bakes::resume);
        let cancel = button("Cancel", "Stops baking. What shows stays.", || {
            bakes::running().iter().for_each(|bake| bake.cancel());
        });
        let mut label = Label::new_alloc();
        label.set_text("Baking");
        let mut bar = ProgressBar::new_alloc();
        bar.set_custom_minimum_size(
            Vector2::RIGHT * 120.0 * EditorInterface::singleton().get_editor_scale(),
        );
        bar.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        let mut baking = HBoxContainer::new_alloc();
        baking.add_child(&label);
        baking.add_child(&bar);
        baking.add_child(&cancel);
        for mut button in [age.clone(), again.clone(), cancel] {
            button.set_theme_type_variation("FlatButton");
        }
        let mut this = base.to_init_gd();
        this.add_child(&age);
        this.add_child(&baking);
        this.add_child(&again);
        TimewornToolbar { age, baking, bar, again, busy_since: None, base }
    }

    fn ready(&mut self) {
        self.age.hide();
    }
}

impl TimewornToolbar {
    pub fn follow_selection(&mut self) {
        let is_offered = super::selected().iter().any(wrap::is_model);
        self.age.set_visible(is_offered);
        if is_offered {
            self.age.set_button_icon(own_icon("aged_building").as_ref());
        }
    }

    pub fn follow_bakes(&mut self) {
        let shares: Vec<f32> = bakes::running().iter().map(|bake| bake.progress.share()).collect();
        self.busy_since =
            (!shares.is_empty()).then(|| self.busy_since.unwrap_or_else(Instant::now));
        let is_long = self.busy_since.is_some_and(|since| since.elapsed() > PATIENCE);
        self.baking.set_visible(is_long);
        if is_long {
            self.bar.set_value(
                f64::from(shares.iter().sum::<f32>() / shares.len() as f32 * 100.0).floor(),
            );
        }
        self.again.set_visible(bakes::is_any_paused());
        let is_needed = is_long || self.again.is_visible() || self.age.is_visible();
        self.base_mut().set_visible(is_needed);
    }
}
