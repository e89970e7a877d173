"""An executed notebook as something to commit or to send, with no trace of the machine or the hour."""

import html
import itertools
import re
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from cliquekit.compendium.outputs import ROOT

WIDGET = "application/vnd.jupyter.widget-view+json"


def tidy(notebook: NotebookNode, renamed: dict[Path, Path]) -> list[str]:
    """Drop timings, stderr, live widgets and local paths. Move the notices to the top, and return them."""
    prefixes = {f"{old}/": f"{new}/".removeprefix("./") for old, new in renamed.items()}
    prefixes |= {f"{ROOT}/": "", f"{Path.home()}/": "~/"}
    local_path = re.compile(rf"(?<![\w/.])({'|'.join(map(re.escape, prefixes))})")

    styled_tables = itertools.count()

    def scrub(text: str) -> str:
        text = re.sub(r" at 0x[0-9a-f]+>", ">", local_path.sub(lambda found: prefixes[found[0]], text))
        for random_id in re.findall(r'<table id="(T_[0-9a-f]{5})"', text):  # of a styled DataFrame
            text = text.replace(random_id, f"T_{next(styled_tables)}")
        return text

    notices: dict[str, None] = {}
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in ("tags", "jupyter") if cell.metadata.get(key)}
        for output in list(cell.get("outputs", ())):
            data = output.get("data", {})
            data.update({kind: scrub(text) for kind, text in data.items() if kind.startswith("text/")})
            if "text" in output:
                output.text = scrub(output.text)
            if is_notice := output.get("metadata", {}).get("notice"):
                notices[data["text/markdown"]] = None
            # A widget dies with its kernel; only a picture that came with it can stay.
            is_widget = data.pop(WIDGET, None) and "image/png" not in data
            if is_notice or is_widget or output.get("name") == "stderr":
                cell.outputs.remove(output)
    if notices:
        quote = "\n>\n".join(f"> {notice}" for notice in notices)
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(quote, metadata={"tags": ["notice"]}))
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
    notebook.nbformat_minor = 5
    # What the kernel says of itself stays, or JupyterLab would add it on opening and then ask to save.
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    notebook.metadata = {"kernelspec": kernel, "language_info": notebook.metadata.language_info}
    return list(notices)


def html_report(notebook: NotebookNode, name: str) -> str:
    """One page with the figures in it.

    A notebook with cells tagged "instructions" is for a reader's own data. Its page leaves out those cells
    and all code, takes its first heading for its title, and needs no other file and no network.
    """
    shown = [cell for cell in notebook.cells if "instructions" not in cell.metadata.get("tags", ())]
    own_data = len(shown) < len(notebook.cells)
    exporter = HTMLExporter(template_name="basic" if own_data else "lab", exclude_input=own_data)
    exporter.exclude_input_prompt = exporter.exclude_output_prompt = exporter.exclude_anchor_links = True
    page = exporter.from_notebook_node(nbformat.v4.new_notebook(cells=shown), {"metadata": {"name": name}})[0]
    if not own_data:
        return re.sub(r'(?<=<a href=")(?=[\w./-]+["#])', "../../notebooks/", page)
    title = html.escape(html.unescape(re.sub("<.*?>", "", re.findall("(?s)<h1.*?>(.*?)</h1>", page)[0])))
    return Path(__file__).with_name("report.html").read_text("utf-8").format(title=title, body=page)
