"""Run by vines.gd inside Blender: times IvyGen on an 8 m cube, and prints its items and milliseconds."""

import sys
import time

import addon_utils
import bpy

addon_utils.enable("add_curve_ivygen", default_set=True)
for thing in list(bpy.data.objects):
    bpy.data.objects.remove(thing)
bpy.ops.mesh.primitive_cube_add(size=8, location=(0, 0, 4))
bpy.context.scene.cursor.location = (0, -4, 0)
settings = bpy.context.window_manager.ivy_gen_props
settings.maxIvyLength = 4.2
settings.randomSeed = int(sys.argv[-1])

start = time.perf_counter()
bpy.ops.curve.ivy_gen(updateIvy=True)
seconds = time.perf_counter() - start

curves = [thing.data for thing in bpy.data.objects if thing.type == "CURVE"]
nodes = sum(len(spline.points) for curve in curves for spline in curve.splines)
leaves = sum(len(thing.data.polygons) for thing in bpy.data.objects if "Leaf" in thing.name)
print("IVYGEN", nodes + leaves, seconds * 1000)
