//! Gives each of a `BaseMaterial3D`'s textures a sampler, and writes the expression that reads it.

use super::{MapId, MaterialFault, Properties, Renderer};

/// The texture array that holds the textures for which no sampler is left.
pub const PACKED_MAPS: &str = "standard_packed_maps";
/// Compatibility leaves 7 on a device with 16 texture units, and the aging takes 2.
const COMPATIBILITY_SAMPLERS: usize = 5;

/// In the order of the engine's `TextureFilter`.
const FILTERS: [&str; 6] = [
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic",
];
const CHANNELS: [&str; 5] = [".r", ".g", ".b", ".a", ""];

const SRGB: &str = "source_color, hint_default_white";
const SRGB_BLACK: &str = "source_color, hint_default_black";
const WHITE: &str = "hint_default_white";
const BLACK: &str = "hint_default_black";
const NORMALS: &str = "hint_normal";
const FLOW: &str = "hint_anisotropy";

struct Slot {
    /// The shader reads it as `STANDARD_<name>_MAP`.
    name: &'static str,
    property: &'static str,
    hint: &'static str,
    /// The properties that turn it on, put it on UV2, and pick its channel. Empty if it has none.
    switch: &'static str,
    on_uv2: &'static str,
    channel: &'static str,
}

const fn slot(
    name: &'static str,
    property: &'static str,
    hint: &'static str,
    switch: &'static str,
) -> Slot {
    Slot { name, property, hint, switch, on_uv2: "", channel: "" }
}

/// The first ones are the last to be packed.
const SLOTS: [Slot; 19] = [
    slot("ALBEDO", "albedo_texture", SRGB, ""),
    slot("NORMAL", "normal_texture", NORMALS, "normal_enabled"),
    slot("ORM", "orm_texture", WHITE, ""),
    Slot {
        channel: "roughness_texture_channel",
        ..slot("ROUGHNESS", "roughness_texture", WHITE, "")
    },
    Slot { channel: "metallic_texture_channel", ..slot("METALLIC", "metallic_texture", WHITE, "") },
    Slot {
        on_uv2: "emission_on_uv2",
        ..slot("EMISSION", "emission_texture", SRGB_BLACK, "emission_enabled")
    },
    Slot {
        on_uv2: "ao_on_uv2",
        channel: "ao_texture_channel",
        ..slot("AO", "ao_texture", WHITE, "ao_enabled")
    },
    slot("HEIGHT", "heightmap_texture", BLACK, "heightmap_enabled"),
    Slot { on_uv2: "detail_uv_layer", ..slot("DETAIL", "detail_albedo", SRGB, "detail_enabled") },
    Slot {
        on_uv2: "detail_uv_layer",
        ..slot("DETAIL_NORMAL", "detail_normal", NORMALS, "detail_enabled")
    },
    slot("DETAIL_MASK", "detail_mask", WHITE, "detail_enabled"),
    slot("BENT_NORMAL", "bent_normal_texture", NORMALS, "bent_normal_enabled"),
    slot("RIM", "rim_texture", WHITE, "rim_enabled"),
    slot("CLEARCOAT", "clearcoat_texture", WHITE, "clearcoat_enabled"),
    slot("FLOW", "anisotropy_flowmap", FLOW, "anisotropy_enabled"),
    slot("SCATTERING", "subsurf_scatter_texture", WHITE, "subsurf_scatter_enabled"),
    slot(
        "TRANSMITTANCE",
        "subsurf_scatter_transmittance_texture",
        WHITE,
        "subsurf_scatter_transmittance_enabled",
    ),
    slot("BACKLIGHT", "backlight_texture", BLACK, "backlight_enabled"),
    Slot {
        channel: "refraction_texture_channel",
        ..slot("REFRACTION", "refraction_texture", WHITE, "refraction_enabled")
    },
];

pub(super) struct Maps<'a> {
    material: &'a dyn Properties,
    /// Each slot that is turned on, and its number in `textures` if it has one.
    used: Vec<(&'static Slot, Option<usize>)>,
    /// Each with the first slot that has it. Slots that have the same one share a sampler.
    textures: Vec<(MapId, &'static Slot)>,
    /// Which of those are layers of the array.
    packed: Vec<usize>,
}

impl<'a> Maps<'a> {
    pub fn of(material: &'a dyn Properties, renderer: Renderer) -> Result<Self, MaterialFault> {
        let is_used = |slot: &&Slot| match slot.name {
            "ORM" => material.is_orm(),
            "ROUGHNESS" | "METALLIC" | "AO" if material.is_orm() => false,
            _ => slot.switch.is_empty() || material.is_on(slot.switch),
        };
        let (mut used, mut textures) = (Vec::new(), Vec::<(MapId, &Slot)>::new());
        for slot in SLOTS.iter().filter(is_used) {
            let is_color = |slot: &Slot| [SRGB, SRGB_BLACK].contains(&slot.hint);
            let number = material.map(slot.property).map(|map| {
                let is_same = |(known, first): &(MapId, &Slot)| {
                    *known == map && is_color(first) == is_color(slot)
                };
                textures.iter().position(is_same).unwrap_or_else(|| {
                    textures.push((map, slot));
                    textures.len() - 1
                })
            });
            used.push((slot, number));
        }
        let mut packed = Vec::new();
        if renderer.is_compatibility && textures.len() > COMPATIBILITY_SAMPLERS {
            let excess = textures.len() + 1 - COMPATIBILITY_SAMPLERS;
            let fixed = (0..textures.len()).rev().filter(|&number| textures[number].0.is_fixed);
            packed.extend(fixed.take(excess));
            if packed.len() < excess {
                return Err(MaterialFault::TooManyMaps(textures.len() - packed.len()));
            }
        }
        Ok(Maps { material, used, textures, packed })
    }

    pub fn has(&self, property: &str) -> bool {
        self.used.iter().any(|(slot, number)| slot.property == property && number.is_some())
    }

    pub fn reads_second_uv(&self) -> bool {
        self.used.iter().any(|(slot, _)| self.is_on_uv2(slot))
    }

    /// The properties that are uniforms of the same names.
    pub fn samplers(&self) -> impl Iterator<Item = &'static str> {
        self.unpacked().map(|slot| slot.property)
    }

    pub fn packed(&self) -> impl Iterator<Item = &'static str> {
        self.packed.iter().map(|&number| self.textures[number].1.property)
    }

    pub fn declarations(&self) -> String {
        let filter = FILTERS.get(self.material.choice("texture_filter")).unwrap_or(&FILTERS[3]);
        let repeat = if self.material.is_on("texture_repeat") { "enable" } else { "disable" };
        let own =
            self.unpacked().map(|slot| format!("sampler2D {} : {},", slot.property, slot.hint));
        let array = (!self.packed.is_empty()).then(|| format!("sampler2DArray {PACKED_MAPS} :"));
        own.chain(array)
            .map(|start| format!("uniform {start} {filter}, repeat_{repeat}; "))
            .collect()
    }

    pub fn defines(&self) -> String {
        let define = |&(slot, number): &(&Slot, Option<usize>)| match slot.name {
            // It is read in a loop, where derivatives are undefined.
            "HEIGHT" => {
                let read = self.read(slot, number, "where", ", right, below");
                format!(
                    "#define STANDARD_HEIGHT_AT(where) {}\n",
                    read.replace("texture(", "textureGrad(")
                )
            }
            name => format!("#define STANDARD_{name}_MAP {}\n", self.expression(slot, number)),
        };
        self.used.iter().map(define).collect()
    }

    fn unpacked(&self) -> impl Iterator<Item = &'static Slot> {
        let numbered = self.textures.iter().enumerate();
        numbered.filter(|(number, _)| !self.packed.contains(number)).map(|(_, (_, slot))| *slot)
    }

    fn is_on_uv2(&self, slot: &Slot) -> bool {
        !slot.on_uv2.is_empty() && self.material.is_on(slot.on_uv2)
    }

    /// A `vec4`, or a `float` if the slot has a channel.
    fn expression(&self, slot: &Slot, number: Option<usize>) -> String {
        let (set, is_cast) = match self.is_on_uv2(slot) {
            true => (2, self.material.is_on("uv2_triplanar")),
            false => (1, self.material.is_on("uv1_triplanar")),
        };
        let texel = if is_cast && number.is_some() {
            let planes =
                [("xy", "z"), ("xz", "y"), ("zy * vec2(-1.0, 1.0)", "x")].map(|(plane, axis)| {
                    let read =
                        self.read(slot, number, &format!("standard_place_{set}.{plane}"), "");
                    format!("{read} * standard_weights_{set}.{axis}")
                });
            format!("({})", planes.join(" + "))
        } else {
            self.read(slot, number, &format!("standard_uv_{set}"), "")
        };
        let channel = (!slot.channel.is_empty()).then(|| self.material.choice(slot.channel).min(4));
        match channel.map(|channel| CHANNELS[channel]) {
            Some("") => format!("dot({texel}.rgb, vec3(0.333333))"),
            channel => texel + channel.unwrap_or(""),
        }
    }

    fn read(&self, slot: &Slot, number: Option<usize>, at: &str, more: &str) -> String {
        let Some(number) = number else {
            let usual = match slot.hint {
                BLACK | SRGB_BLACK => "0.0, 0.0, 0.0, 1.0",
                NORMALS => "0.50196, 0.50196, 1.0, 1.0",
                FLOW => "1.0, 0.50196, 1.0, 1.0",
                _ => "1.0",
            };
            return format!("vec4({usual})");
        };
        match self.packed.iter().position(|&packed| packed == number) {
            Some(layer) => format!("texture({PACKED_MAPS}, vec3({at}, {layer}.0){more})"),
            None => format!("texture({}, {at}{more})", self.textures[number].1.property),
        }
    }
}
