"""The Flask application, and the views that are about the class as a whole."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, urlsplit

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from autograder.classroom.output import overrides_digest
from autograder.classroom.review import files, guard, marking, students
from autograder.classroom.review.answers import AnswerPile
from autograder.classroom.review.context import PAGE_SIZE, TEMPLATES, Doubt, ledger, page, saving, text_field
from autograder.classroom.store.graded import searchable
from autograder.classroom.store.marks import Conflict
from autograder.runtime.reports.listings import highlighted

views = Blueprint("class", __name__)
_ROWS = 30  # of students on a page. Each is settled afresh
_PUBLISHED = (".html", ".csv")


def create_app(folder: Path, token: str, publish: Callable[[], None]) -> Flask:
    """`publish` is called after each change."""
    app = Flask(__name__)
    app.config.update(FOLDER=folder, PUBLISH=publish, MAX_CONTENT_LENGTH=2**20)
    guard.protect(app, token)
    for blueprint in (views, students.views, marking.views, files.views):
        app.register_blueprint(blueprint)
    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.register_error_handler(Conflict, lambda error: _refusal(str(error), 409))
    app.register_error_handler(Doubt, lambda error: _refusal(str(error), 422))
    app.teardown_request(lambda error: g.ledger.store.database.close() if "ledger" in g else None)
    for name in TEMPLATES.list_templates(["html"]):  # so that no first page is slow
        TEMPLATES.get_template(name)
    highlighted("")  # compiles the lexer, likewise
    return app


def _refusal(message: str, status: int) -> ResponseReturnValue:
    form = request.form if status == 422 else None  # to be sent again, confirmed
    return TEMPLATES.get_template("refusal.html").render(message=message, form=form), status


@views.get("/")
def overview() -> str:
    store, search = ledger().store, request.args.get("search", "")[:200]
    words = searchable(search).split()[:10]
    where = " AND ".join(["place IS NOT NULL", *["instr(searchable, ?)"] * len(words)])
    (count,) = store.database.execute(f"SELECT count(*) FROM students WHERE {where}", words).fetchone()
    start = max(0, min(request.args.get("start", 0, type=int), count))
    on_page = f"number IN (SELECT number FROM students WHERE {where} ORDER BY place LIMIT {_ROWS} OFFSET {start})"
    return page(
        "overview.html",
        search=search,
        standings=[ledger().standing(student) for student in store.students(on_page, words)],
        count=count,
        start=start,
        page_size=_ROWS,
        piles=[AnswerPile(ledger(), question) for question in ledger().outline.hand_marked],
        has_new_overrides=store.fact("overrides") not in (None, overrides_digest(store.folder)),
    )


@views.get("/history")
def history() -> str:
    before = min(request.args.get("before", 2**62, type=int), 2**62)
    return page("history.html", actions=ledger().marks.actions("number < ?", [before], PAGE_SIZE), page_size=PAGE_SIZE)


@views.post("/undo/<int:action>")
def undo(action: int) -> ResponseReturnValue:
    with saving():
        undone = ledger().marks.undo(g.marker, min(action, 2**62))
    # A mark that was undone from the next answer's page should be seen.
    return redirect(marking.page_of(undone.number, _came_from()), 303)


@views.post("/settings")
def settings() -> ResponseReturnValue:
    response = current_app.make_response(redirect(_came_from(), 303))
    if "name" in request.form:
        guard.remember(response, "name", quote(text_field("name")[: guard.MAX_NAME]))
    if "names" in request.form:  # for as long as the browser is open
        response.set_cookie("names", "shown" if request.form["names"] == "show" else "", samesite="Lax")
    return response


@views.get("/published/<path:name>")
def published(name: str) -> ResponseReturnValue:
    """The static pages and the gradebooks, as they are on disk."""
    if not name.endswith(_PUBLISHED) or name.startswith(".") or name.count("/") > name.startswith("feedback/"):
        abort(404)
    return send_from_directory(current_app.config["FOLDER"], name)


def _came_from() -> str:
    """The path alone, so that this never leads to another site."""
    return "/" + urlsplit(request.referrer or "").path.lstrip("/\\")
