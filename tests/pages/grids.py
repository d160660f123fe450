"""Typing in a grid, which AppTest cannot do by itself."""

import json


def grid_rows(shown):
    return shown.app.dataframe[0].value.to_dict("records")


def type_in_grid(shown, edited=None, added=(), deleted=()):
    """Sends what a browser would: `edited` holds the changed cells by row number, from 0."""
    edits = {"edited_rows": edited or {}, "added_rows": list(added), "deleted_rows": list(deleted)}
    states = shown.app._tree.get_widget_states()
    states.widgets.add(id=shown.app.dataframe[0].proto.id, string_value=json.dumps(edits))
    shown.app._run(states)
    assert not shown.app.exception, shown.app.exception[0].message
    return shown
