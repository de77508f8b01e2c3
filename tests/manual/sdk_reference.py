"""Turns the comments in the SDK's public headers into the reference pages of the manual.

This is no C++ parser. It relies on the layout that clang-format gives the headers, and raises
HeaderError for anything else. Every public declaration needs a comment of its own, directly above
it. Comments are Markdown, except that an example is a paragraph that is indented by two spaces.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pages import SOURCE

ABI = SOURCE / "core/abi/include/analyzer/abi"
SDK = SOURCE / "sdk/include/analyzer/sdk"
UMBRELLA = SOURCE / "sdk/include/analyzer/sdk.hpp"
TABLE = SOURCE / "sdk/table/include/analyzer"
JSON = SOURCE / "sdk/json/include/analyzer/json.hpp"

# The sections of the SDK's page, in the order in which a plugin's author needs them.
SECTIONS = {
    "Defining a plugin": SDK / "plugin.hpp",
    "Reading files": SDK / "input.hpp",
    "Reading lines": SDK / "lines.hpp",
    "Reading tables": TABLE / "table.hpp",
    "Reading values": TABLE / "values.hpp",
    "Reporting a run": SDK / "run.hpp",
    "Adding records": SDK / "sink.hpp",
    "Events, groups and resources": SDK / "model.hpp",
    "Findings and advice": SDK / "finding.hpp",
    "Named values": SDK / "facts.hpp",
    "Suggestions and tuning": SDK / "tuning.hpp",
    "Errors and values": SDK / "base.hpp",
    "Text helpers": SDK / "text.hpp",
    "Mistyped names": SDK / "spelling.hpp",
    "Masking secrets": SDK / "secrets.hpp",
    "Limits on input": SDK / "limits.hpp",
    "Impossible times": SDK / "time_bounds.hpp",
    "Working ahead on threads": SDK / "ahead.hpp",
    "Reading traces": SOURCE / "sdk/trace/include/analyzer/trace.hpp",
    "Text as Java sees it": SOURCE / "sdk/unicode/include/analyzer/unicode.hpp",
}
# The comments of the C headers that start with these titles become sections too.
TOPICS = {
    "Well-known metrics": "metric.h",
    "Query plans": "event.h",
    "Run attributes": "event.h",
    "Right-sizing": "tuning.h",
}
# The C enums that a C++ plugin uses, each found by the start of its first constant.
CONSTANTS = {
    "Confidences": ("plugin.h", "ANALYZER_CONFIDENCE_"),
    "Option flags": ("plugin.h", "ANALYZER_OPTION_"),
    "Report flags": ("report.h", "ANALYZER_REPORT_"),
    "Error statuses": ("base.h", "ANALYZER_OK"),
}

LITERAL_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|//.*|/\*.*?\*/""")
DECLARES_NOTHING = re.compile(r"$|#pragma |#include |namespace \S+ \{$|\} +// namespace|class \w+;")
ONE_LINE_ENUM = re.compile(r"(enum (?:class )?(\w+)[^{]*) \{ (.*) \};")
TYPE = re.compile(r"(?:template <[^>]*> )?(?:class|struct|enum class|enum) (\w+)[^{;]*(?= \{)")
# The signature of a macro or function ends where its body or its initialiser list begins.
FUNCTION = re.compile(r"#define \w+\(.*?\)|[^;]*?\)(?: const)?(?: noexcept)?(?= \{| : )")
NAME = re.compile(r"(operator\S+?|~?\w+)(?:\)?\(|\{\}| =|$)")


class HeaderError(Exception):
    """A header has a public declaration that lacks a comment, or that cannot be parsed."""


@dataclass
class Declaration:
    name: str
    signature: str
    comment: str
    members: list["Declaration"]


def is_balanced(code: str) -> bool:
    code = LITERAL_OR_COMMENT.sub("", code)
    return code.count("{") == code.count("}") and code.count("(") == code.count(")")


def take_statement(first: str, rest: Iterator[str], in_enum: bool) -> list[str]:
    """Returns all the lines of the declaration that begins with the line `first`."""
    lines = [first]
    while True:
        last = LITERAL_OR_COMMENT.sub("", lines[-1]).rstrip()
        if (in_enum or last.endswith((";", "}"))) and is_balanced("\n".join(lines)):
            return lines
        if (line := next(rest, None)) is None:
            raise HeaderError(f"cannot find the end of: {first}")
        lines.append(line)


def parse_declaration(lines: list[str], comment: str, scope: str) -> Declaration:
    code = " ".join(lines).replace("( ", "(")
    if found := ONE_LINE_ENUM.fullmatch(lines[0]):
        for enumerator in found[3].split(", "):
            if f"`{enumerator}`" not in comment:
                raise HeaderError(f"the comment of {scope}{found[2]} must explain `{enumerator}`")
        return Declaration(found[2], found[1], comment, [])
    if found := TYPE.match(code):
        opening = next((i for i, line in enumerate(lines) if line.endswith("{")), None)
        if opening is None or lines[-1] != "};":
            raise HeaderError(f"{scope}{found[1]} needs each member on a line of its own")
        keyword = re.findall(r"\w+", re.sub("^template <[^>]*>", "", code))[0]
        members = parse_scope(lines[opening + 1 : -1], f"{scope}{found[1]}::", keyword)
        return Declaration(found[1], found[0], comment, members)
    function = FUNCTION.match(code)
    signature = function[0] if function else code.rstrip(";,")
    name = NAME.search(signature)
    if not name or not is_balanced(signature) or re.search(r";|//|/\*|^#(?!define )", signature):
        raise HeaderError(f"cannot parse this declaration: {scope}{code}")
    return Declaration(name[1], signature.removeprefix("inline "), comment, [])


def parse_scope(lines: list[str], scope: str, keyword: str = "namespace") -> list[Declaration]:
    """Returns the public declarations in the body of a namespace, class, struct or enum."""
    declarations = []
    comment: list[str] = []
    is_public = keyword != "class"
    rest = (line.strip() for line in lines)
    for line in rest:
        if line.startswith("//"):
            comment.append(line[3:])
            continue
        if line in ("public:", "protected:", "private:"):
            is_public = line == "public:"
        elif line == "namespace detail {":
            if "}  // namespace detail" not in rest:  # The search consumes the namespace.
                raise HeaderError(f"cannot find the end of {scope}detail")
        elif is_public and not DECLARES_NOTHING.match(line):
            statement = take_statement(line, rest, keyword == "enum")
            declaration = parse_declaration(statement, "\n".join(comment), scope)
            if not comment:
                raise HeaderError(f"{scope}{declaration.name} needs a comment above it")
            # Only the SDK has a Link, so a plugin cannot call a function that takes one.
            if "detail::Link" not in declaration.signature:
                declarations.append(declaration)
        comment = []
    return declarations


def read_header(path: Path) -> str:
    """Returns the header with each macro on one line, and with its C comments as C++ comments."""

    def as_line_comments(block: re.Match[str]) -> str:
        return re.sub(r"(?m)^ *(?:/\*| \*)", "//", block[0].removesuffix(" */"))

    text = re.sub(r" *\\\n", " ", path.read_text())
    return re.sub(r"(?ms)^ */\*.*?\*/", as_line_comments, text)


def find_comment(path: Path, pattern: str) -> str:
    """Returns the comment lines that the pattern's first group matches, without their slashes."""
    found = re.search(pattern, read_header(path), re.M)
    if not found:
        raise HeaderError(f"{path.name} has no comment that matches {pattern}")
    return re.sub(r"(?m)^// ?", "", found[1]).strip()


def opening_comment(path: Path) -> str:
    return prose(find_comment(path, r"\A((?://.*\n)+)"))


def prose(comment: str) -> str:
    return "\n\n".join(
        f"```cpp\n{textwrap.dedent(paragraph)}\n```" if paragraph.startswith("  ") else paragraph
        for paragraph in comment.split("\n\n")
    )


def member_list(members: list[Declaration]) -> str:
    items = []
    for member in members:
        signature = member.signature.replace("detail::Plain", "class")
        if re.fullmatch(r"\w+ = ANALYZER_\w+", signature):
            signature = member.name  # An enumerator's name in C means nothing to a C++ plugin.
        text = f"{prose(member.comment)}\n{member_list(member.members)}".rstrip()
        items.append(f"- `{signature}`:\n{textwrap.indent(text, '  ')}")
    return "\n".join(items)


def declarations_of(header: Path, heading: str) -> Iterator[str]:
    for each in parse_scope(read_header(header).splitlines(), f"{header.name}: "):
        yield f"{heading} {each.name}"
        if each.signature not in (f"struct {each.name}", f"class {each.name}"):
            yield f"```cpp\n{each.signature}\n```"
        yield prose(each.comment)
        yield member_list(each.members)


def constants_of(header: Path, prefix: str) -> Iterator[str]:
    pattern = rf"^((?://.*\n)*)enum \{{\n((?://.*\n)* *{prefix}(?s:.*?))^\}};"
    found = re.search(pattern, read_header(header), re.M)
    if not found:
        raise HeaderError(f"{header.name} has no enum that starts with {prefix}")
    yield prose(re.sub(r"(?m)^// ?", "", found[1]).strip())
    yield member_list(parse_scope(found[2].splitlines(), f"{header.name}: ", "enum"))


def page(blocks: list[str]) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"


def sdk_reference() -> str:
    """Returns the generated part of docs/reference/sdk.md."""
    headers = set(SOURCE.glob("sdk/**/include/analyzer/**/*.hpp"))
    if unlisted := headers - {UMBRELLA, JSON, *SECTIONS.values()}:
        raise HeaderError(f"SECTIONS in {Path(__file__).name} lacks {min(unlisted)}")
    blocks = ["## Rules for every plugin", opening_comment(UMBRELLA)]
    blocks += declarations_of(UMBRELLA, "###")
    for title, header in SECTIONS.items():
        blocks += [f"## {title}", opening_comment(header), *declarations_of(header, "###")]
    blocks += ["## Constants", "These come from the C interface, so they are in no namespace."]
    for title, (name, prefix) in CONSTANTS.items():
        blocks += [f"### {title}", *constants_of(ABI / name, prefix)]
    for title, name in TOPICS.items():
        blocks += [f"## {title}", prose(find_comment(ABI / name, rf"^// {title}\n((?://.*\n)+)"))]
    return page(blocks)


def json_reader_reference() -> str:
    """Returns the generated part of docs/reference/json-reader.md."""
    return page(["## How it reads", opening_comment(JSON), *declarations_of(JSON, "##")])
