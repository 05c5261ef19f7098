// The saved games.

import { confirmThat } from "./confirm.js";
import { $, button, element, openDialog, replace } from "./dom.js";
import { gameAddress, latestState, order, request } from "./link.js";
import { openReplay, when } from "./replay.js";
import { sendToFriend } from "./sending.js";

/** @import { Complain } from "./dom.js" */

const PAGE = 40;

/** @type {Complain} */
let complain = () => {};

/**
 * @param {number | null} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {Server.GameRow} game
 * @param {string} title
 */
function resume(game, title) {
  const go = async () => (await order("resume-saved", { game: game.id }, complain)) && $("library").close();
  const mine = latestState().status.hasMoves ? "The game on the mat stays saved. " : "";
  confirmThat(`Resume ${title}?`, `${mine}Clear the mat, and I'll show you how to set it up.`, "Resume it", go);
}

/**
 * @param {Server.GameRow} game
 * @param {string} title
 */
function remove(game, title) {
  const address = gameAddress("delete", { game: game.id });
  const go = async () => (await request(address, { method: "POST" }, complain)) && list();
  confirmThat(`Delete ${title}?`, "Its record and its pictures will be gone for good.", "Delete it", go);
}

/**
 * @param {Server.GameRow} game
 * @param {boolean} playing
 */
function row(game, playing) {
  const title = game.players ? `${game.players.A} v ${game.players.B}` : game.id;
  const result = playing && !game.finished ? "Being played" : game.result;
  const facts = game.unreadable
    ? `Unreadable. ${game.unreadable}`
    : [game.started && when(game.started), result, counted(game.moves, "move"), counted(game.fouls, "foul")].join(
        " · ",
      );
  return element(
    "li",
    { role: "group", "aria-label": `${title}, ${facts}` },
    element("div", {}, element("b", {}, title), element("p", { class: "quiet" }, facts)),
    element(
      "div",
      { class: "row" },
      !game.unreadable && [
        button("Open", () => openReplay({ which: { game: game.id }, complain })),
        game.resumable && !playing && button("Resume", () => resume(game, title)),
        button("Send to a friend", () => sendToFriend({ game: game.id })),
      ],
      !playing && button("Delete", () => remove(game, title), { class: "plain" }),
    ),
  );
}

async function list() {
  /** @type {Server.GameList | null} */
  const found = await request("games", {}, complain);
  if (!found) return;
  const { games, playing } = found;
  const showMore = () => {
    $("games").append(...games.splice(0, PAGE).map((game) => row(game, game.path === playing)));
    $("more-games").hidden = !games.length;
  };
  $("no-games").hidden = games.length > 0;
  $("more-games").onclick = showMore;
  replace($("games"));
  showMore();
}

export function openLibrary() {
  complain = openDialog("library");
  const { score } = latestState();
  $("library-score").textContent = score ? `This evening: ${score.text}` : "";
  list();
}
