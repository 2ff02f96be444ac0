//! The node paths in a scene's properties and animations, which must follow the nodes that move.

use godot::classes::AnimationMixer;
use godot::prelude::*;

use crate::engine;
use crate::engine::UndoStep;

/// A property that holds a path, or an array of them.
struct Link {
    holder: Gd<Object>,
    property: String,
    /// Where its paths start.
    base: Gd<Node>,
    targets: Vec<Option<Gd<Node>>>,
}

pub struct Links(Vec<Link>);

impl Links {
    pub fn gather(root: &Gd<Node>) -> Links {
        let mut links = Vec::new();
        let nodes = engine::at_and_below::<Node>(root).into_iter();
        for node in nodes.filter(|node| node == root || node.get_owner().as_ref() == Some(root)) {
            for property in node.get_property_list().iter_shared() {
                let kind = property.get("type").and_then(|number| number.try_to().ok());
                if matches!(kind, Some(VariantType::NODE_PATH | VariantType::ARRAY)) {
                    let name = property.get_or_nil("name").to_string();
                    links.extend(Link::new(node.clone().upcast(), name, &node));
                }
            }
            links.extend(node.try_cast().iter().flat_map(tracks));
        }
        Links(links)
    }

    /// Whether an animation has a track for the node.
    pub fn animates(&self, node: &Gd<Node>) -> bool {
        self.0
            .iter()
            .any(|link| link.holder.is_class("Animation") && link.targets[0].as_ref() == Some(node))
    }

    /// Rewrites the paths that lead elsewhere than they did.
    pub fn mend(&self, step: &mut UndoStep) {
        for link in &self.0 {
            let value = link.holder.get(&link.property);
            let old = paths(&value);
            let follow =
                |(path, target): (&NodePath, &Option<Gd<Node>>)| link.follow(path, target.as_ref());
            let new: Vec<_> = old.iter().zip(&link.targets).map(follow).collect();
            if new == old {
                continue;
            }
            if value.get_type() == VariantType::NODE_PATH {
                step.set(&link.holder, &link.property, new[0].clone());
            } else {
                // A copy keeps the array's element type.
                let copy = value.call("duplicate", &[]);
                copy.call("assign", vslice![Array::from_iter(new)]);
                step.set(&link.holder, &link.property, copy);
            }
        }
    }
}

impl Link {
    fn new(holder: Gd<Object>, property: String, base: &Gd<Node>) -> Option<Link> {
        let paths = paths(&holder.get(&property));
        let target =
            |path: &NodePath| (!path.is_empty()).then(|| base.get_node_or_null(path)).flatten();
        let targets: Vec<_> = paths.iter().map(target).collect();
        targets.iter().any(Option::is_some).then(|| Link {
            holder,
            property,
            base: base.clone(),
            targets,
        })
    }

    fn follow(&self, path: &NodePath, target: Option<&Gd<Node>>) -> NodePath {
        let Some(target) =
            target.filter(|&node| self.base.get_node_or_null(path).as_ref() != Some(node))
        else {
            return path.clone();
        };
        let text = path.to_string();
        let properties = text.find(':').map_or("", |start| &text[start..]);
        NodePath::from(&format!("{}{properties}", self.base.get_path_to(target)))
    }
}

/// Empty if the value holds anything else.
fn paths(value: &Variant) -> Vec<NodePath> {
    let items = value
        .try_to::<AnyArray>()
        .map_or_else(|_| vec![value.clone()], |array| array.iter_shared().collect());
    items.iter().map(|item| item.try_to().ok()).collect::<Option<_>>().unwrap_or_default()
}

fn tracks(mixer: &Gd<AnimationMixer>) -> Vec<Link> {
    let Some(base) = mixer.get_node_or_null(&mixer.get_root_node()) else { return Vec::new() };
    let names = mixer.get_animation_list();
    let animations =
        names.as_slice().iter().filter_map(|name| mixer.get_animation(&StringName::from(name)));
    let tracks = animations.flat_map(|animation| {
        (0..animation.get_track_count()).map(move |track| (animation.clone(), track))
    });
    tracks
        .filter_map(|(animation, track)| {
            Link::new(animation.upcast(), format!("tracks/{track}/path"), &base)
        })
        .collect()
}
