"""A sheet as a data file. Most of its lists repeat a few values, or repeat another list."""

from collections.abc import Sequence

from apl_board.render.parts import File, deflated_data_file, json_bytes
from apl_board.render.table_data import PackedList, PackedSheet, Sheet, Value


def sheet_file(sheet: Sheet) -> File:
    emptied = sheet.copy()
    emptied["columns"] = [column.copy() for column in sheet["columns"]]
    emptied["fields"] = [field.copy() for field in sheet["fields"]]
    packed: PackedSheet = {"sheet": emptied, "lists": [], "order": []}
    places: dict[object, int] = {}

    def keep(values: Sequence[Value]) -> None:
        is_constant = bool(values) and values.count(values[0]) == len(values)
        telling = values[:1] if is_constant else values
        # As JSON, since True equals 1 and must not come back as it.
        place = places.setdefault(json_bytes(telling), len(places))
        if place == len(packed["lists"]):
            constant: PackedList = {"values": list(telling)}
            packed["lists"].append(constant if is_constant else _packed(values, sheet["keys"]))
        packed["order"].append(place)

    for column in emptied["columns"]:
        if "values" in column:
            keep(column["values"])
            column["values"] = []
        if "texts" in column:
            keep(column["texts"])
            column["texts"] = []
    for field in emptied["fields"]:
        keep(field["values"])
        field["values"] = []
    return deflated_data_file(f"tables/{sheet['id']}", packed)


def _packed(values: Sequence[Value], keys: Sequence[str]) -> PackedList:
    if values and all(map(_ends_in_key, values, keys)):
        stems = _without_repeats(list(map(str.removesuffix, map(str, values), keys)))
        stems["keyed"] = True
        return stems
    return _without_repeats(values)


def _ends_in_key(value: Value, key: str) -> bool:
    return isinstance(value, str) and value.endswith(key)


def _without_repeats(values: Sequence[Value]) -> PackedList:
    distinct = list(dict.fromkeys(values))
    if len(distinct) == 1:
        return {"values": distinct}
    if 3 * len(distinct) > 2 * len(values):
        return {"values": list(values)}
    places = {value: place for place, value in enumerate(distinct)}
    return {"values": distinct, "picks": list(map(places.__getitem__, values))}
