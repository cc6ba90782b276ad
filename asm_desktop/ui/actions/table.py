"""Everything that can be done by name. Menus, the palette and the shortcut sheet come from here."""

from typing import NamedTuple


class Action(NamedTuple):
    id: str
    title: str
    keys: tuple[str, ...] = ()
    repeats: bool = False  # while its key is held


def _action(id: str, title: str, *keys: str, repeats: bool = False) -> Action:
    return Action(id, title, keys, repeats)


# Menus, each in groups that a line separates.
MENUS: dict[str, list[list[Action]]] = {
    "&File": [
        [
            _action("new", "New project…", "Ctrl+N"),
            _action("open", "Open a project…", "Ctrl+O"),
            _action("example", "Try the example"),
        ],
        [
            _action("import", "Import files…", "Ctrl+I"),
            _action("import_folder", "Import a folder…", "Ctrl+Shift+I"),
            _action("paste", "Paste an abstract…", "Ctrl+Shift+V"),
            _action("fetch", "Fetch from PubMed…"),
            _action("import_predictions", "Import another system’s events to review…"),
        ],
        [
            _action("export", "Export…", "Ctrl+E"),
            _action("stop", "Cancel what is running", "Ctrl+."),
        ],
        [_action("close", "Close the project", "Ctrl+W"), _action("quit", "Quit", "Ctrl+Q")],
    ],
    "&Review": [
        [
            _action("accept", "Accept", "A"),
            _action("reject", "Reject", "R"),
            _action("reject_entity", "Reject: an entity is wrong", "Shift+R"),
            _action("reject_parse", "Reject: the parse is wrong", "Ctrl+Shift+R"),
            _action("skip", "Skip", "S"),
            _action("siblings", "Decide all events on this word", "T"),
        ],
        [
            _action("undo", "Undo", "Ctrl+Z"),
            _action("redo", "Redo", "Ctrl+Shift+Z", "Ctrl+Y"),
            _action("take_back", "History: take back or restore a step", "Del"),
        ],
        [
            _action("flag", "Flag for later", "F"),
            _action("note", "Leave a note…", "M"),
            _action("complete", "Mark complete, or reopen", "Shift+C"),
        ],
        [
            _action("concordance", "All matches of this pattern…", "C"),
            _action("bulk", "Decide the whole queue…", "B"),
            _action("learned", "What the last decision changed…", "L"),
        ],
    ],
    "&Annotate": [
        [
            _action("edit", "Edit the event", "E"),
            _action("add_event", "Add an event", "N"),
            _action("add_doubtful", "Add one of the less certain events…", "Shift+N"),
            _action("other_readings", "Other readings of this word…", "O"),
            _action("negation", "Negated, or not", "X"),
            _action("speculation", "Speculated, or not", "H"),
        ],
        [
            _action("draft_type", "Editing: change the type", "T"),
            _action("draft_trigger", "Editing: change the trigger", "G"),
            _action("draft_argument", "Editing: add an argument", "A"),
            _action("draft_remove", "Editing: remove the argument", "Del", "Backspace"),
            _action("draft_save", "Editing: accept the event", "Return", "Enter"),
        ],
        [
            _action("select", "Select text by keyboard", "V"),
            _action("entity", "Add or edit an entity…", "I"),
            _action("confirm_entities", "Confirm this document’s found entities", "Shift+I"),
        ],
    ],
    "&Go": [
        [
            _action("next", "Next event", "Down", "J", repeats=True),
            _action("previous", "Previous event", "Up", "K", repeats=True),
            _action("next_document", "Next document", "Ctrl+Down", "Shift+J", repeats=True),
            _action("previous_document", "Previous document", "Ctrl+Up", "Shift+K", repeats=True),
            _action("search", "Search the queue", "Ctrl+F", "/"),
            _action("back", "Cancel, or back to the queue", "Esc"),
        ],
        [
            _action("review_page", "Review", "Ctrl+1"),
            _action("history_page", "History", "Ctrl+2"),
            _action("learn_page", "Learn", "Ctrl+3"),
            _action("team_page", "Team", "Ctrl+4"),
            _action("debug_page", "Debug", "D", "Ctrl+5"),
            _action("setup_page", "Set-up", "Ctrl+,"),
        ],
    ],
    "&Debug": [
        [
            _action("debug_why", "Why, and why not", "1"),
            _action("debug_patterns", "Browse and edit the patterns", "2"),
            _action("debug_parse", "Repair the parse", "3"),
            _action("debug_scores", "Scores and errors", "4"),
        ],
        [
            _action("why_not", "Ask about an event…", "Y"),
            _action("ask_argument", "Change its arguments…", "A"),
            _action("next_sentence", "Next sentence", ".", repeats=True),
            _action("previous_sentence", "Previous sentence", ",", repeats=True),
            _action("try_sentence", "Try a sentence…", "Ctrl+T"),
        ],
        [
            _action("open_pattern", "Open the pattern", "O"),
            _action("apply_pattern", "Apply the change to the pattern", "Ctrl+S"),
            _action("save_graph", "Save the graph…", "Ctrl+G"),
        ],
    ],
    "&View": [
        [
            _action("whole_parse", "Whole parse, or the matched part", "W"),
            _action("next_pattern", "Supporting patterns, one by one", "P"),
            _action("zoom_in", "Zoom the graphs in", "+", "=", repeats=True),
            _action("zoom_out", "Zoom the graphs out", "-", repeats=True),
            _action("zoom_fit", "Fit the graphs", "0"),
        ],
        [
            _action("more_suggestions", "Show less certain suggestions", "]"),
            _action("fewer_suggestions", "Show only surer suggestions", "["),
        ],
        [
            _action("font_larger", "Larger text", "Ctrl++", "Ctrl+="),
            _action("font_smaller", "Smaller text", "Ctrl+-"),
            _action("font_usual", "Usual text size", "Ctrl+0"),
        ],
        [
            _action("theme_system", "Theme: follow the system"),
            _action("theme_light", "Theme: light"),
            _action("theme_dark", "Theme: dark"),
        ],
    ],
    "&Help": [
        [
            _action("palette", "Find a command…", "Ctrl+K", "Ctrl+Shift+P"),
            _action("shortcuts", "Keyboard shortcuts", "?", "F1"),
        ],
        [_action("about", "About ASM Desktop")],
    ],
}

ACTIONS = {action.id: action for groups in MENUS.values() for group in groups for action in group}
