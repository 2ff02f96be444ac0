extends CharacterBody3D
## Walks, throws stones at what can be damaged, and mends it.

## In meters a second.
const SPEED := 5.0
const THROW_SPEED := 24.0
const RADIANS_PER_PIXEL := 0.003
## In meters.
const STONE_RADIUS := 0.22
const HOLE_RADIUS := 1.7
const MENDING_RADIUS := 4.0
const REACH := 60.0
const STONE_SECONDS := 6.0

## What R mends as a whole.
@export var buildings: Array[Node3D] = []

@onready var _camera: Camera3D = $Camera


func _physics_process(delta: float) -> void:
	var way := Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W))
	var falling := 0.0 if is_on_floor() else velocity.y + get_gravity().y * delta
	velocity = basis * way.normalized() * SPEED + Vector3.UP * falling
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var is_captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	var motion := event as InputEventMouseMotion
	var click := event as InputEventMouseButton
	var key := event as InputEventKey
	if motion and is_captured:
		rotate_y(-motion.relative.x * RADIANS_PER_PIXEL)
		var tilt := _camera.rotation.x - motion.relative.y * RADIANS_PER_PIXEL
		_camera.rotation.x = clampf(tilt, -1.4, 1.4)
	elif click and click.pressed:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		if is_captured and click.button_index == MOUSE_BUTTON_LEFT:
			throw()
		elif is_captured and click.button_index == MOUSE_BUTTON_RIGHT:
			mend()
	elif key and key.pressed and key.physical_keycode == KEY_R:
		for building in buildings:
			building.call("repair_all")
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func throw() -> void:
	var ball := SphereMesh.new()
	ball.radius = STONE_RADIUS
	ball.height = 2.0 * STONE_RADIUS
	ball.radial_segments = 7
	ball.rings = 3
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color.DIM_GRAY
	ball.material = paint
	var body := MeshInstance3D.new()
	body.mesh = ball
	var shape := CollisionShape3D.new()
	shape.shape = ball.create_convex_shape()
	var stone := RigidBody3D.new()
	stone.add_child(body)
	stone.add_child(shape)
	stone.continuous_cd = true
	stone.contact_monitor = true
	stone.max_contacts_reported = 1
	stone.position = _camera.global_position - _camera.global_basis.z
	stone.linear_velocity = -_camera.global_basis.z * THROW_SPEED
	stone.body_entered.connect(_strike.bind(stone), CONNECT_ONE_SHOT)
	add_sibling(stone)
	get_tree().create_timer(STONE_SECONDS).timeout.connect(stone.queue_free)


## Mends round the point in the middle of the view.
func mend() -> void:
	var eye := _camera.global_position
	var ray := PhysicsRayQueryParameters3D.create(eye, eye - _camera.global_basis.z * REACH)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if hit:
		for building in buildings:
			building.call("repair", hit.position, MENDING_RADIUS)


func _strike(struck: Node, stone: RigidBody3D) -> void:
	if struck.has_method("damage"):
		struck.call("damage", stone.global_position, HOLE_RADIUS)


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
