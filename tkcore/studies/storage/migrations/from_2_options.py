"""The options of reading, from format 2 to format 3."""

from tkcore.studies.storage.migrations.rewritten import Json


def options_3(options: Json) -> Json:
    """Format 2 had `tree` for `source_names`, and wrote variants and replacements with their keys."""
    task, view = options["task_options"], options["view"]
    table = view["replacements"]
    columns = ("kind", "pattern", "replacement", "line")
    return {key: value for key, value in options.items() if key != "tree"} | {
        "source_names": options["tree"],
        "task_options": task | {"variants": [[each["name"], each["query"]] for each in task["variants"]]},
        "view": view
        | {
            "replacements": table
            and table | {"rows": [[row[key] for key in columns] for row in table["rows"]]}
        },
    }
