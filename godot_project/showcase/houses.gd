@tool
extends RefCounted
## The villages' houses, each joined from the kit's pieces into one mesh. Copies share a bake.

const Catalog := preload("../kit/catalog.gd")
const Layout := preload("../kit/layout.gd")

## Bays, storeys and pitch.
const PLANS: Array[Vector3i] = [Vector3i(3, 2, 45), Vector3i(2, 2, 45), Vector3i(3, 1, 45)]

static var _made: Array[WeakRef] = [null, null, null]


static func mesh(plan: int) -> Mesh:
	var made: Mesh = _made[plan].get_ref() if _made[plan] else null
	if not made:
		var layout := Layout.new(Catalog.new(), plan + 1)
		layout.house(PLANS[plan].x, PLANS[plan].y, PLANS[plan].z, 3 * (plan % 2))
		made = _join(layout, Transform3D(Basis(Vector3.UP, plan % 2 * PI / 2.0), Vector3.ZERO))
		_made[plan] = weakref(made)
	return made


static func _join(layout: Layout, place: Transform3D) -> ArrayMesh:
	var surfaces: Dictionary[Material, SurfaceTool] = {}
	for piece in layout.models.size():
		var model := layout.models[piece]
		for surface in model.get_surface_count():
			var material := model.surface_get_material(surface)
			if not surfaces.has(material):
				surfaces[material] = SurfaceTool.new()
			surfaces[material].append_from(model, surface, place * layout.places[piece])
	var joined := ArrayMesh.new()
	for material in surfaces:
		surfaces[material].set_material(material)
		surfaces[material].commit(joined)
	return joined
