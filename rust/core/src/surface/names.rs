//! What a name such as `MI_WoodTrim` says about a surface.

use super::Kind;

/// The first row with a word of the name wins, so substances come before the things made of them.
const WORDS: [(Kind, &str); 14] = [
    (Kind::Glass, "glass glazing pane windowpane translucent"),
    (
        Kind::Metal,
        "metal metallic iron steel copper bronze brass tin zinc rust rusty chrome aluminum aluminium",
    ),
    (Kind::Roof, "shingle slate thatch"),
    (Kind::Wood, "wood wooden timber plank lumber oak pine log plywood siding clapboard"),
    (Kind::Plaster, "plaster stucco paint painted whitewash adobe drywall"),
    (Kind::Roof, "roof roofing rooftop rooftile"),
    (Kind::Paving, "asphalt tarmac pavement paving sidewalk"),
    (Kind::Brick, "brick brickwork"),
    (Kind::Concrete, "concrete cement"),
    (
        Kind::Masonry,
        "stone stonework masonry rock cobble cobblestone marble granite sandstone limestone",
    ),
    (Kind::Cloth, "cloth fabric canvas awning banner flag curtain tarp"),
    (Kind::Plant, "grass lawn hedge foliage leaves bush ivy"),
    (Kind::Wood, "beam door shutter frame rafter"),
    (Kind::Glass, "window"),
];
/// With one of these, a name describes a whole building, and its texture has much else in it.
const WHOLE_BUILDING: [&str; 2] = ["atlas", "building"];
/// With one of these, "window" names what is round the glass.
const ROUND_A_WINDOW: [&str; 7] = ["wall", "sill", "trim", "arch", "ledge", "border", "bar"];
/// These say only that it is a material.
const FILLERS: [&str; 5] = ["m", "mi", "mat", "mtl", "material"];

pub fn kind_in_name(name: &str) -> Option<Kind> {
    let words = words(name);
    let has =
        |wanted: &str| words.iter().any(|w| w == wanted || w.strip_suffix('s') == Some(wanted));
    let (kind, row) = WORDS.iter().find(|(_, row)| row.split(' ').any(has))?;
    // In "Color - Slate" it is only a color.
    let is_color = words.first().is_some_and(|first| first == "color" || first == "colour");
    let is_frame = *row == "window" && ROUND_A_WINDOW.into_iter().any(has);
    (!is_frame && !is_color && !WHOLE_BUILDING.into_iter().any(has)).then_some(*kind)
}

/// With any other word in it, the name is likelier that of a building in the snow.
pub fn is_snow(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words == ["snow"]
}

/// Lower-case words, split at anything that is not a letter and where a capital starts one.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let beside_lower = [at.wrapping_sub(1), at + 1]
            .iter()
            .any(|&side| letters.get(side).is_some_and(|other| other.is_lowercase()));
        if !letter.is_alphabetic() || letter.is_uppercase() && beside_lower {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|letter| letter.is_alphabetic()));
    }
    spaced.split_whitespace().map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snow_is_named_by_that_word_alone() {
        assert_eq!(
            ["M_Snow.002", "snow", "Snow_House", "Snowy"].map(is_snow),
            [true, true, false, false]
        );
    }

    #[test]
    fn whole_words_decide() {
        for (name, kind) in [
            ("M_OakPlanks.001", Some(Kind::Wood)),
            ("WINDOW_GLASS", Some(Kind::Glass)),
            ("Windows", Some(Kind::Glass)),
            ("windowFrame", Some(Kind::Wood)),
            ("Wall_Window", None),
            ("PBRIron2", Some(Kind::Metal)),
            ("stone-roof", Some(Kind::Roof)),
            ("Bricks_Material", Some(Kind::Brick)),
            ("Asphalt_Roofing", Some(Kind::Roof)),
            ("brick_building_atlas", None),
            ("Color_-_Slate", None),
            ("Environment panel", None),
            ("", None),
        ] {
            assert_eq!(kind_in_name(name), kind, "{name}");
        }
    }
}
