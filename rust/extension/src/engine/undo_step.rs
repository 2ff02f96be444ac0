//! One of the editor's undo steps. Each edit is made at once, so the next can build on it.

use godot::classes::undo_redo::MergeMode;
use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

use crate::engine;

/// It is committed when it is dropped. Undo takes its edits back, the last one first.
pub struct UndoStep(Option<Gd<EditorUndoRedoManager>>);

impl UndoStep {
    /// It goes into the history of the scene or the file that `context` belongs to.
    pub fn new<T: Inherits<Object>>(name: &str, context: &Gd<T>) -> UndoStep {
        UndoStep::begin(name, &context.clone().upcast(), MergeMode::DISABLE)
    }

    /// One that becomes part of the step before it, if that has the same name and was just now.
    pub fn merging<T: Inherits<Object>>(name: &str, context: &Gd<T>) -> UndoStep {
        UndoStep::begin(name, &context.clone().upcast(), MergeMode::ENDS)
    }

    fn begin(name: &str, context: &Gd<Object>, mode: MergeMode) -> UndoStep {
        let mut history = engine::is_editor()
            .then(|| EditorInterface::singleton().get_editor_undo_redo())
            .flatten();
        if let Some(history) = &mut history {
            history
                .create_action_ex(name)
                .merge_mode(mode)
                .custom_context(context)
                .backward_undo_ops(true)
                .done();
            history.force_fixed_history();
        }
        UndoStep(history)
    }

    pub fn set<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        property: &str,
        value: impl ToGodot,
    ) {
        let (mut object, value) = (object.clone().upcast::<Object>(), value.to_variant());
        if let Some(history) = &mut self.0 {
            history.add_do_property(&object, property, &value);
            history.add_undo_property(&object, property, &object.get(property));
        }
        object.set(property, &value);
    }

    pub fn call<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        method: &str,
        arguments: &[Variant],
    ) {
        let mut object = object.clone().upcast::<Object>();
        self.0.iter_mut().for_each(|history| history.add_do_method(&object, method, arguments));
        object.call(method, arguments);
    }

    /// For an edit that has been made already.
    pub fn on_redo(&mut self, object: &Gd<Object>, method: &str, arguments: &[Variant]) {
        self.0.iter_mut().for_each(|history| history.add_do_method(object, method, arguments));
    }

    pub fn on_undo<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        method: &str,
        arguments: &[Variant],
    ) {
        let object = object.clone().upcast::<Object>();
        self.0.iter_mut().for_each(|history| history.add_undo_method(&object, method, arguments));
    }

    /// Adds a new node to the scene that `owner` is the root of.
    pub fn add(&mut self, parent: &Gd<Node>, child: &Gd<Node>, owner: &Gd<Node>) {
        self.0.iter_mut().for_each(|history| history.add_do_reference(child));
        self.on_undo(parent, "remove_child", vslice![*child]);
        self.call(parent, "add_child", vslice![*child, true]);
        self.call(child, "set_owner", vslice![*owner]);
    }
}

impl Drop for UndoStep {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|history| history.commit_action_ex().execute(false).done());
    }
}
