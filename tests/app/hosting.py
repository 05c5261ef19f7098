"""A plain host for the app, and Python in its browser."""

import base64
import pickle
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "/some/one's%20games/"
_BLANK = b"<!doctype html><title>Blank</title>"
# A worker with the app's libraries and disk, which runs whatever Python it is sent.
_CONSOLE = b"""
import { pythonWithLibraries } from "./app/bridge.js";
import { HOME, mount } from "./app/disk.js";
const ready = pythonWithLibraries({ WALKABOUT_HOME: HOME }).then(async ({ pyodide }) =>
  [pyodide, await mount(pyodide.FS)]);
onmessage = async ({ data: [code, given] }) => {
  try {
    const [pyodide, persist] = await ready;
    pyodide.globals.set("given", given);
    pyodide.runPython("import base64, pickle; given = pickle.loads(base64.b64decode(given))");
    pyodide.globals.set("result", pyodide.runPython(code));
    await persist();
    postMessage({ result: pyodide.runPython("base64.b64encode(pickle.dumps(result)).decode()") });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
"""


class Hosting:
    """`extras` are served beside the site. A request that `is_cut` gets no answer."""

    def __init__(self):
        self.url = ""
        self.extras = {"blank.html": _BLANK, "console.js": _CONSOLE}
        self.asked = []
        self.is_cut = lambda name: False


@contextmanager
def hosting(folder):
    """Serves a folder from a sub-path, with no headers beyond each file's type and size."""
    host = Hosting()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix(SUB_PATH).partition("?")[0] or "index.html"
            if host.is_cut(name):
                return
            host.asked.append(name)
            if name.startswith("/") or not (name in host.extras or (folder / name).is_file()):
                self.send_error(404)
                return
            data = host.extras.get(name) or (folder / name).read_bytes()
            self.send_response(200)
            self.send_header("content-type", self.guess_type(name))
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        host.url = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()


def console(page, host):
    """A function that runs Python in the browser, with `given` set, and returns its last expression."""
    page.goto(host.url + "blank.html")
    page.evaluate("window.worker = new Worker('console.js', { type: 'module' })")

    def run(code, given=None):
        reply = page.evaluate(
            """(message) => new Promise((resolve, reject) => {
              worker.onmessage = ({ data }) => resolve(data);
              worker.onerror = reject;
              worker.postMessage(message);
            })""",
            [code, base64.b64encode(pickle.dumps(given)).decode()],
        )
        assert "error" not in reply, reply["error"]
        return pickle.loads(base64.b64decode(reply["result"]))

    return run
