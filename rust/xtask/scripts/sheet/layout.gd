extends RefCounted
## Which view and age each cell of a sheet shows.

const Cameras := preload("cameras.gd")
const USUAL: Array[Array] = [
	[[Cameras.View.ABOVE, 0.0], [Cameras.View.ABOVE, 0.5], [Cameras.View.ABOVE, 1.0]],
	[[Cameras.View.STREET, 0.5], [Cameras.View.STREET, 0.6], [Cameras.View.STREET, 1.0]],
	[[Cameras.View.WALL, 0.5], [Cameras.View.INSIDE, 0.6], [Cameras.View.INSIDE, 1.0]],
]
## The rows of a sheet that has a column for each age.
const ROWS: Array[Cameras.View] = [Cameras.View.ABOVE, Cameras.View.STREET, Cameras.View.INSIDE]


class Cell:
	var place: Vector2i
	var view: Cameras.View
	var age: float


## In columns and rows.
var size: Vector2i
## Youngest first, so that the building takes each age once.
var cells: Array[Cell] = []


## With no `ages`, it is the usual sheet.
func _init(ages: Array) -> void:
	size = Vector2i(ages.size() if ages else USUAL[0].size(), ROWS.size())
	for row: int in size.y:
		for column: int in size.x:
			var cell := Cell.new()
			cell.place = Vector2i(column, row)
			cell.view = ROWS[row] if ages else USUAL[row][column][0]
			cell.age = ages[column] if ages else USUAL[row][column][1]
			cells.append(cell)
	cells.sort_custom(func(a: Cell, b: Cell) -> bool: return a.age < b.age)
