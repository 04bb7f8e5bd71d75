"""YAML and JSON as plain data, within limits on size, nesting and aliases."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from dxgraph.inputs.faults import Unreadable, reading
from dxgraph.inputs.limits import MAX_JSON_BYTES, MAX_NESTING, MAX_YAML_BYTES, MAX_YAML_NODES
from dxgraph.inputs.text import read_text, without_fence

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"


def read_json(path: Path) -> Any:
    with reading(path, "JSON file"):
        return parse_json(without_fence(read_text(path, MAX_JSON_BYTES)))


def parse_yaml(text: str, *, as_text: bool = False) -> Any:
    """Parse YAML within the limits. With `as_text`, every value stays the string that was written."""
    try:
        _check_yaml_size(text)
        loader = (yaml.BaseLoader if as_text else _Loader)(text)
        if (root := loader.get_single_node()) is None:
            return None
        _check_yaml_keys(root)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        # libyaml reads ahead, so it can reach its own limit before ours is checked.
        if "nesting depth" in str(error.problem):
            raise Unreadable(_TOO_DEEP) from None
        where = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Unreadable(f"it is not valid YAML{where}: {error.problem}{_invisible_fault(text)}") from None


def read_yaml(path: Path, parse: Callable[[str], Any] = parse_yaml) -> Any:
    with reading(path, "YAML file"):
        return parse(without_fence(read_text(path, MAX_YAML_BYTES)))


def _invisible_fault(text: str) -> str:
    """The parser's message is no help with a character that looks like a space."""
    if not (found := re.search(r"^ *+[\t\xa0]|[:-]\xa0", text, re.MULTILINE)):
        return ""
    line, kind = text.count("\n", 0, found.end()) + 1, "a tab" if "\t" in found[0] else "a no-break space"
    return f" (line {line} has {kind} where a plain space is needed)"


def parse_json(text: str, *, first_line: int = 1) -> Any:
    try:
        value = json.loads(text, object_pairs_hook=_unique_keys)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON at line {error.lineno + first_line - 1}: {error.msg}") from None
    level = [value]
    for _ in range(MAX_NESTING + 1):
        holders = [node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list)]
        if not holders:
            return value
        level = [member for holder in holders for member in holder]
    raise Unreadable(_TOO_DEEP)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise Unreadable(f"the key {key!r} is given twice")
        mapping[key] = value
    return mapping


def _check_yaml_size(text: str) -> None:
    """Counts nodes and levels as if each alias were written out, before anything is built."""
    anchors: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int]] = []
    heights = [0]
    nodes = 0
    for event in yaml.parse(text, _Loader):
        height = 0
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            heights.append(0)
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            height = heights.pop() + 1
            anchors[anchor] = nodes - before, height
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise Unreadable(f"the alias *{event.anchor} is undefined, or refers to itself")
            size, height = anchors[event.anchor]
            nodes += size
        elif isinstance(event, yaml.ScalarEvent):
            # A long text weighs more, so that aliases cannot multiply it without bound either.
            anchors[event.anchor] = 1 + len(event.value) // 100, 0
            nodes += anchors[event.anchor][0]
        heights[-1] = max(heights[-1], height)
        if len(opened) + height > MAX_NESTING:
            raise Unreadable(_TOO_DEEP)
        if nodes > MAX_YAML_NODES:
            raise Unreadable(f"with its aliases written out, it is over the limit of {MAX_YAML_NODES:,} values")


def _check_yaml_keys(node: yaml.Node) -> None:
    """PyYAML would silently keep the last of two equal keys."""
    if isinstance(node, yaml.SequenceNode):
        for member in node.value:
            _check_yaml_keys(member)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise Unreadable(f"the key {key.value!r} is given twice, at line {key.start_mark.line + 1}")
                seen.add(key.value)
            _check_yaml_keys(value)
