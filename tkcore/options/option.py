"""One row of a table of options, and what is made from a table: flags, their values and documentation."""

import inspect
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from tkcore.options.forms import TEXT, Form

Function = TypeVar("Function", bound=Callable[..., Any])


class Option(NamedTuple):
    """An argument of the library, which is also a flag. One without a `metavar` is a switch.

    `in_python` and `in_shell` add how the value is given there. `flag_name` is for a flag that is not named
    after the argument, and a switch with `sets=False` turns the argument off.
    """

    name: str
    metavar: str | None
    help: str
    form: Form = TEXT
    in_python: str = ""
    in_shell: str = ""
    flag_name: str = ""
    sets: bool = True

    @property
    def flag(self) -> str:
        name = self.flag_name or self.name.replace("_", "-")
        return "-" * min(len(name), 2) + name

    def add_to(self, parser: Any) -> None:
        """A flag that is not given stays None, so that the library's own default stands."""
        about = " ".join(filter(None, (self.help, self.in_shell, self.form.gather and "Repeatable.")))
        how: dict[str, Any] = {"action": "store_const", "const": self.sets}
        if self.metavar:
            how = {"metavar": self.metavar, "type": self.form.read}
        if self.form.gather:
            how["action"] = "append"
        parser.add_argument(self.flag, dest=self.name, help=about, **how)

    def words(self, value: Any) -> Iterator[str]:
        """Those of a command line that give this value."""
        if not self.metavar:
            yield self.flag
            return
        for text in self.form.write(value):
            # A class such as -NONE- would be taken for a flag.
            yield from [f"{self.flag}={text}"] if text.startswith("-") else [self.flag, text]


# The options under their headings in a command's help.
Table = Mapping[str, Sequence[Option]]


def by_name(table: Table) -> dict[str, Option]:
    return {option.name: option for options in table.values() for option in options}


def renamed(table: Table, **flag_names: str) -> Table:
    """For a command in which the usual flags of these options mean something else."""
    return {
        heading: [each._replace(flag_name=flag_names.get(each.name, each.flag_name)) for each in options]
        for heading, options in table.items()
    }


def add_flags(parser: ArgumentParser, table: Table, *only: str) -> None:
    for heading, options in table.items():
        group = parser.add_argument_group(heading)
        for option in options:
            if not only or option.name in only:
                option.add_to(group)


def given(args: Namespace, table: Table) -> dict[str, Any]:
    """The library's arguments for the flags that were given."""
    return {
        name: option.form.gather(value) if option.form.gather else value
        for name, option in by_name(table).items()
        if (value := getattr(args, name, None)) is not None
    }


def documented(table: Table) -> Callable[[Function], Function]:
    """For a function that takes the options as `**options`, so that `help` and an editor show each of them.

    Its docstring must end with its own arguments.
    """

    def complete(function: Function) -> Function:
        options, signature = by_name(table), inspect.signature(function)
        *own, _ = signature.parameters.values()
        keyword = inspect.Parameter.KEYWORD_ONLY
        others = [
            inspect.Parameter(name, keyword, default=None)
            for name in options
            if name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=[*own, *others])  # type: ignore[attr-defined]
        entries = (f"    {name}: {each.help} {each.in_python}" for name, each in options.items())
        lines = (
            textwrap.fill(entry, 106, subsequent_indent=" " * 8, break_on_hyphens=False) for entry in entries
        )
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
        return function

    return complete
