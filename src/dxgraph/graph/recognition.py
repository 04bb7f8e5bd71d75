"""Recognising what each scan shows, so that no tool runs on a kind of image that it was not made for."""

from pathlib import Path

from langgraph.runtime import Runtime

from dxgraph.core.case import Value
from dxgraph.core.evidence import Notice
from dxgraph.graph.context import Context
from dxgraph.graph.intake import READERS, load_scan
from dxgraph.graph.state import State
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Input
from dxgraph.tools.modality import describe_modality, recognise_modality
from dxgraph.tools.vqa.modality import ask_modality


def recognise(state: State, runtime: Runtime[Context]) -> State:
    """Give each bare file a name, and refuse scans of the wrong modality."""
    ctx = runtime.context.tools
    declared = runtime.context.registry.inputs_of(state["plan"])
    inputs, warnings = _name_bare_files(state, declared, ctx)
    refused, modalities = dict(state["refused"]), {}
    stated = str(inputs.get("modality", "")).removesuffix("3d")
    for name, wanted in declared.items():
        if name not in inputs or wanted.kind not in READERS:
            continue
        scan = load_scan(ctx.store, wanted.kind, str(inputs[name]))
        warnings += scan.warnings
        if not wanted.modalities:
            continue
        found = _modality(ctx, wanted.kind, str(inputs[name]))
        if found is None and stated in wanted.modalities:
            found = stated
            message = f"{scan.name} does not look like {describe_modality(stated)}; it is taken as one on your word."
            warnings.append(Notice(code="modality_unconfirmed", message=message))
        if found is None and ctx.llm.has_vision and (found := ask_modality(ctx.llm, scan)):
            message = f"{scan.name} was not recognised; the vision model takes it for {describe_modality(found)}."
            warnings.append(Notice(code="modality_unconfirmed", message=message))
        expected = (stated,) if stated in wanted.modalities else wanted.modalities
        if found:
            modalities[name] = found
        if found not in expected:
            looks = f"looks like {describe_modality(found)}, not" if found else "was not recognised as"
            refused[name] = f"{scan.name} {looks} {' or '.join(map(describe_modality, expected))}."
            warnings.append(Notice(code="wrong_modality", message=refused[name]))
    return {"inputs": inputs, "refused": refused, "modalities": modalities, "warnings": warnings}


def _modality(ctx: ToolContext, kind: str, path: str) -> str | None:
    return ctx.store.remember(("modality", path), lambda: recognise_modality(ctx, load_scan(ctx.store, kind, path)))


def _name_bare_files(
    state: State, declared: dict[str, Input], ctx: ToolContext
) -> tuple[dict[str, Value], list[Notice]]:
    inputs, warnings = dict(state["inputs"]), []
    kinds = {}
    for path in state["case"].files:
        scan = load_scan(ctx.store, "scan", path)
        kinds[path] = type(scan).__name__.lower()
        ctx.store.remember((kinds[path], path), lambda scan=scan: scan)  # type: ignore[misc]

    def places(path: str) -> list[Input]:
        taken_by = ("cine",) if kinds[path] == "cine" else (kinds[path], "scan")
        return [
            wanted
            for wanted in declared.values()
            if wanted.bare and wanted.kind in taken_by and wanted.name not in inputs
        ]

    def fitting(path: str) -> list[Input]:
        return [
            wanted
            for wanted in places(path)
            if not wanted.modalities or _modality(ctx, kinds[path], path) in wanted.modalities
        ]

    # Files of the right modality choose first. The others take a free place, so that they are refused with a reason.
    for path in sorted(state["case"].files, key=lambda path: not fitting(path)):
        if free := fitting(path) or places(path):
            inputs[free[0].name] = path
            if len(state["case"].files) > 1 or free[0].assumes:
                message = f"{Path(path).name} was taken as {free[0].name}. To choose, give it as NAME=FILE with --set."
                warnings.append(Notice(code="input_assumed", message=message))
        else:
            names = ", ".join(name for name, wanted in declared.items() if wanted.is_file) or "no files"
            message = f"{Path(path).name} was not used: its content does not say which input it is ({names})."
            warnings.append(Notice(code="unused_input", message=message))
    return inputs, warnings
