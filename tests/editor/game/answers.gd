extends "../../support/case.gd"
## Run as a game by the editor's tests.


func test_write_answers():
	var answers = await preload("../../support/answers.gd").gather(self, 0.7)
	check(not Engine.is_editor_hint(), "this is the editor")
	FileAccess.open(scratch("answers"), FileAccess.WRITE).store_var(answers, true)
