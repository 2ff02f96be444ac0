extends Camera3D
## Drag to go round the target, and scroll to go nearer.

const RADIANS_PER_PIXEL := 0.006

@export var target := Vector3(0.0, 4.2, 0.0)
## In radians.
@export var turn := 0.5585
@export var tilt := 0.0524
@export var distance := 20.5
@export var max_distance := 36.0


func _process(_delta: float) -> void:
	basis = Basis.from_euler(Vector3(-tilt, turn, 0.0))
	position = target + basis.z * distance


func _unhandled_input(event: InputEvent) -> void:
	var drag := event as InputEventMouseMotion
	if drag and drag.button_mask != 0:
		turn -= drag.relative.x * RADIANS_PER_PIXEL
		tilt = clampf(tilt + drag.relative.y * RADIANS_PER_PIXEL, -0.1, 1.3)
	var click := event as InputEventMouseButton
	if click and click.button_index == MOUSE_BUTTON_WHEEL_UP:
		distance = maxf(distance * 0.94, 6.0)
	elif click and click.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		distance = minf(distance / 0.94, max_distance)
