// Runs searches, in a Python with no OpenCV and no files. Its first message says that it is ready.

import { python } from "./parts.js";

/** @param {unknown} error */
const report = (error) => postMessage({ fault: String(error) });

python(["referee.zip"])
  .then((pyodide) => {
    const { work } = pyodide.pyimport("referee.app.worker.searches");
    self.onmessage = ({ data }) => postMessage({ reply: work(data) });
    postMessage({});
  })
  .catch(report);
