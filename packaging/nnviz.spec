# PyInstaller's recipe, for every system. It takes every module of nnviz, all of resources/, and the data
# files of the dependencies, so that a new panel or library needs no line here.
import sys
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import notices
import trimming
from project import AUTHORS, CONTENTS, HERE, ICONS, ID, MACOS, MEDIA_TYPE, ROOT, VERSION
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "nnviz").rglob("*.py"))
]
resources = [
    (str(path), str("nnviz" / path.parent.relative_to(ROOT)))
    for path in sorted((ROOT / "resources").rglob("*"))
    if path.is_file() and path != notices.SUMMARY
]
resources.append((str(notices.write(Path(workpath))), "nnviz/resources"))
packages = sorted(notices.packages() - trimming.HOOKED - set(trimming.UNUSED_MODULES))
for package in packages:
    resources += collect_data_files(package, excludes=["**/*.pyi", "**/py.typed", "**/*.c", "**/tests"])
for name in trimming.VERSIONED:
    resources += copy_metadata(name)

analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, *packages],
    datas=resources,
    excludes=trimming.UNUSED_MODULES,
)
if sys.platform == "darwin":  # its frameworks are webs of links, and are left whole
    from PyInstaller.utils.osx import macosx_version_min

    for place, source, kind in analysis.binaries:
        if kind != "SYMLINK" and macosx_version_min(source) > (MACOS, 0, 0):
            sys.exit(f"{place} needs a newer macOS than {MACOS}, which project.py and the manual promise.")
else:
    analysis.binaries, analysis.datas = trimming.trimmed(analysis.binaries, analysis.datas)
archive = PYZ(analysis.pure)


def program(name, **options):
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        contents_directory=CONTENTS,
        upx=False,
        **options,
    )


if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    names = {"ProductName": "nnviz", "FileDescription": "nnviz", "CompanyName": AUTHORS}
    names |= {"ProductVersion": VERSION, "FileVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*entry) for entry in names.items()])
    english = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    version = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), english])
    # The Python code goes in a file of its own, nnviz.pkg, which the two programs share.
    common = {"icon": str(ICONS / "nnviz.ico"), "version": version, "append_pkg": False}
    programs = [program("nnviz", console=False, **common), program("nnviz-console", console=True, **common)]
else:
    programs = [program("nnviz", console=sys.platform != "darwin")]

folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="nnviz", upx=False)

if sys.platform == "darwin":
    lesson = f"{ID}.lesson"
    BUNDLE(
        folder,
        name="nnviz.app",
        icon=str(ICONS / "nnviz.icns"),
        bundle_identifier=ID,
        version=VERSION,
        info_plist={
            "CFBundleLocalizations": ["en", "pt-BR"],
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.education",
            "LSMinimumSystemVersion": f"{MACOS}.0",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "nnviz lesson",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [lesson],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": lesson,
                    "UTTypeDescription": "nnviz lesson",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {
                        "public.filename-extension": ["nnviz"],
                        "public.mime-type": [MEDIA_TYPE],
                    },
                }
            ],
        },
    )
