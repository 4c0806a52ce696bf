"""The package's structs, constants and signatures are those of the C headers."""

import ctypes
import re
import subprocess
from pathlib import Path

from gelatin import _native, _settings

INCLUDE = Path("src/include")
HEADERS = "".join(header.read_text() for header in INCLUDE.glob("gelatin/*.h"))
MADE_BY_THE_LIBRARY = {"gel_mesh", "gel_body_view", "gel_world_view"}
STRUCTS = [each for name, each in vars(_native).items() if name.startswith("gel_")]
SCALARS = {
    ctypes.c_bool: "bool",
    ctypes.c_char: "char",
    ctypes.c_double: "double",
    ctypes.c_float: "float",
    ctypes.c_uint32: "uint32_t",
    ctypes.c_uint64: "uint64_t",
    ctypes.c_char_p: "const char *",
}


def c_type(kind):
    if kind in SCALARS:
        return SCALARS[kind]
    if issubclass(kind, ctypes.Array):
        return f"{c_type(kind._type_)}[{kind._length_}]"
    return kind.__name__ if kind in STRUCTS else f"{c_type(kind._type_)} const *"


def has_type(expression, kind):
    if kind is ctypes.c_void_p:
        return f"__builtin_classify_type({expression}) == __builtin_classify_type((void *)0)"
    if kind is ctypes.c_int32:  # or an enum
        return f"__builtin_classify_type({expression}) == __builtin_classify_type(0) && sizeof {expression} == 4"
    return f"__builtin_types_compatible_p(__typeof__({expression}), {c_type(kind)})"


def compile_claims(claims):
    source = "#include <gelatin/gelatin.h>\n" + "".join(f'_Static_assert({each}, "{each}");\n' for each in claims)
    subprocess.run(["cc", "-fsyntax-only", f"-I{INCLUDE}", "-xc", "-"], input=source, text=True, check=True)


def test_structs_have_the_headers_layouts():
    claims = []
    for struct in STRUCTS:
        name = struct.__name__
        if name not in MADE_BY_THE_LIBRARY:
            claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, kind in struct._fields_:
            claims.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
            claims.append(has_type(f"(({name} *)0)->{field}", kind))
    assert len(claims) > 200
    compile_claims(claims)


def test_constants_have_the_headers_values():
    constants = {name: value for name, value in vars(_native).items() if name.startswith("GEL_")}
    constants |= {f"GEL_MATERIAL_{name.upper()}": i for i, name in enumerate([*_settings.MATERIALS, "count"])}
    compile_claims(f"{name} == {value}" for name, value in constants.items())


def passed_as(declaration):
    plain = {
        "void": None,
        "bool": ctypes.c_bool,
        "size_t": ctypes.c_size_t,
        "uint64_t": ctypes.c_uint64,
        "gel_vec3": _native.gel_vec3,
        **dict.fromkeys(["uint32_t", "gel_body", "gel_obstacle"], ctypes.c_uint32),
        **dict.fromkeys(["gel_status", "gel_pin_set", "gel_obstacle_kind"], ctypes.c_int32),
    }
    if "*" in declaration:
        return ctypes.c_char_p if "char" in declaration.split() else ctypes.c_void_p
    return plain[declaration.split()[0]]


def test_functions_have_the_headers_signatures():
    for name, (result, *parameters) in _native.SIGNATURES.items():
        returned, listed = re.search(rf"GEL_API ([\w *]+)\b{name}\(([^)]*)\)", HEADERS).groups()
        assert parameters == [passed_as(each) for each in listed.split(",") if each != "void"], name
        assert result is passed_as(returned) or c_type(result).split()[0] in returned.split(), name


def test_every_function_that_is_called_has_a_signature():
    source = "".join(module.read_text() for module in Path(_native.__file__).parent.glob("*.py"))
    called = set(re.findall(r"library\.(gel_\w+)", source)) - {"gel_pool_schedule"}  # only its address is taken
    called |= {f"{name}_init" for name in re.findall(r"default\((gel_\w+)", source)}
    assert called == set(_native.SIGNATURES)
