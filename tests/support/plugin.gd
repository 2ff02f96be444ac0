@tool
extends EditorPlugin

const Runner = preload("runner.gd")


func _enter_tree():
	if not Array(OS.get_cmdline_user_args()).any(func(it): return it.ends_with("editor")):
		return
	await get_tree().create_timer(1.0).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	OS.low_processor_usage_mode = false
	add_child(Runner.new())
