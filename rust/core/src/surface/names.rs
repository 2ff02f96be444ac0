//! What a name such as `MI_WoodTrim` says about a surface.

use super::Kind;

/// The first row with a word of the name wins, so substances come before the things made of them.
const WORDS: [(Kind, &str); 9] = [
    (Kind::Glass, "glass glazing pane windowpane"),
    (
        Kind::Metal,
        "metal metallic iron steel copper bronze brass tin zinc rust rusty chrome aluminum aluminium",
    ),
    (Kind::Roof, "shingle slate thatch"),
    (Kind::Wood, "wood wooden timber plank lumber oak pine log plywood"),
    (Kind::Plaster, "plaster stucco paint painted whitewash adobe"),
    (Kind::Roof, "roof roofing rooftop rooftile"),
    (
        Kind::Masonry,
        "stone brick brickwork stonework masonry rock concrete cement cobble cobblestone marble granite sandstone limestone",
    ),
    (Kind::Wood, "beam door shutter frame rafter"),
    (Kind::Glass, "window"),
];
/// With one of these, "window" names what is round the glass.
const ROUND_A_WINDOW: [&str; 7] = ["wall", "sill", "trim", "arch", "ledge", "border", "bar"];

pub fn kind_in_name(name: &str) -> Option<Kind> {
    let words = words(name);
    let has =
        |wanted: &str| words.iter().any(|w| w == wanted || w.strip_suffix('s') == Some(wanted));
    let (kind, row) = WORDS.iter().find(|(_, row)| row.split(' ').any(has))?;
    (*row != "window" || !ROUND_A_WINDOW.into_iter().any(has)).then_some(*kind)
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
    fn whole_words_decide() {
        for (name, kind) in [
            ("M_OakPlanks.001", Some(Kind::Wood)),
            ("WINDOW_GLASS", Some(Kind::Glass)),
            ("Windows", Some(Kind::Glass)),
            ("windowFrame", Some(Kind::Wood)),
            ("Wall_Window", None),
            ("PBRIron2", Some(Kind::Metal)),
            ("stone-roof", Some(Kind::Roof)),
            ("Environment panel", None),
            ("", None),
        ] {
            assert_eq!(kind_in_name(name), kind, "{name}");
        }
    }
}
