"""A recording as the app's camera. The page's clock waits for each frame, so a busy machine makes the same calls."""

import base64

import cv2
from playwright.sync_api import expect

from tests.support.footage import RECORDING

RATE = 15
CAMERA = """if (location.protocol === "http:") { // and not a new tab's blank page
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 48 });
  const pen = canvas.getContext("2d");
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let clock = 0;
  let restUntil = -1; // no frame is wanted before this, so none is drawn
  let refereeing = Promise.resolve();
  Object.assign(window, { asked: [], tracks: [], events: [] });
  addEventListener("calls", ({ detail }) => events.push(...detail));
  performance.now = () => clock;
  MediaDevices.prototype.enumerateDevices = async () =>
    ["Back", "Front"].map((label) => ({ kind: "videoinput", deviceId: label, label }));
  MediaDevices.prototype.getUserMedia = async ({ video }) => {
    if (window.refuses) throw new DOMException("", "NotAllowedError");
    asked.push(video);
    const stream = canvas.captureStream(120); // with no rate, WebKit sends only the first frame
    const [track] = stream.getVideoTracks();
    track.getSettings = () => ({ deviceId: video.deviceId?.exact ?? "Back" });
    tracks.push(track);
    return stream;
  };
  setInterval(() => pen.drawImage(canvas, 0, 0), 200); // a canvas's stream has a frame only when it is drawn on
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, transfer) {
    if (message.kind === "frame") {
      refereeing = new Promise((resolve) => this.addEventListener("message", function heard({ data }) {
        if (data.id !== message.id) return;
        restUntil = message.t === clock / 1000 ? 1000 * data.result : -1;
        resolve(this.removeEventListener("message", heard));
      }));
    }
    post.call(this, message, transfer);
  };
  window.film = async (files, rate) => {
    for (const file of files) {
      if (clock + 1000 / rate <= restUntil) {
        clock += 1000 / rate;
        continue;
      }
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(file), (each) => each.charCodeAt(0))]));
      const { width, height } = picture;
      if (canvas.width !== width) Object.assign(canvas, { width, height });
      pen.drawImage(picture, 0, 0);
      picture.close();
      while (document.getElementById("camera").videoWidth !== width && tracks.at(-1).readyState === "live")
        await sleep(20);
      clock += 1000 / rate;
      await sleep(20);
      await refereeing;
    }
  };
}"""


def recorded():
    """The test recording's pictures, in order."""
    capture = cv2.VideoCapture(str(RECORDING))
    while (picture := capture.read()[1]) is not None:
        yield picture


def film(page, pictures, rate=RATE):
    files = [base64.b64encode(cv2.imencode(".jpg", picture)[1]).decode() for picture in pictures]
    page.evaluate("([files, rate]) => film(files, rate)", [files, rate])


def hold(page, picture, seconds=3):
    film(page, [picture] * (5 * seconds), rate=5)


def calls(events):
    kinds = ("move", "illegal", "restored", "amended", "win")
    return [
        [event.get(field) for field in ("event", "player", "move", "position", "reason")]
        for event in events
        if event["event"] in kinds
    ]


def expect_watching(page):
    expect(page.locator("#source")).to_contain_text("Watching the camera", timeout=180_000)
