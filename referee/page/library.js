// The saved games.

import { confirmThat } from "./confirm.js";
import { $, button, element, openDialog, replace } from "./dom.js";
import { link, order, request } from "./link.js";
import { gameAddress, openReplay, when } from "./replay.js";

const PAGE = 40;

let complain = () => {};

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function resume(game, title) {
  const go = async () => (await order("resume-saved", { game: game.id }, complain)) && $("library").close();
  const mine = link.state.status.hasMoves ? "The game on the mat stays saved. " : "";
  confirmThat(`Resume ${title}?`, `${mine}Clear the mat, and I'll show you how to set it up.`, "Resume it", go);
}

function remove(game, title) {
  const go = async () => (await request(gameAddress("delete", game.id), { method: "POST" }, complain)) && list();
  confirmThat(`Delete ${title}?`, "Its record and its pictures will be gone for good.", "Delete it", go);
}

function row(game) {
  const title = game.unreadable ? game.id : `${game.players.A} v ${game.players.B}`;
  const result = game.playing && !game.finished ? "Being played" : game.result;
  const facts = game.unreadable
    ? `Unreadable. ${game.unreadable}`
    : [when(game.started), result, counted(game.moves, "move"), counted(game.fouls, "foul")].join(" · ");
  return element(
    "li",
    { role: "group", "aria-label": `${title}, ${facts}` },
    element("div", {}, element("b", {}, title), element("p", { class: "quiet" }, facts)),
    element(
      "div",
      { class: "row" },
      !game.unreadable && [
        button("Open", () => openReplay({ game: game.id, complain })),
        !game.finished && !game.playing && button("Resume", () => resume(game, title)),
        element("a", { class: "button plain", href: gameAddress("record", game.id), download: true }, "Download"),
      ],
      !game.playing && button("Delete", () => remove(game, title), { class: "plain" }),
    ),
  );
}

async function list() {
  const found = await request("games", {}, complain);
  if (!found) return;
  const games = found.games.map((game) => ({ ...game, playing: game.path === found.playing }));
  const showMore = () => {
    $("games").append(...games.splice(0, PAGE).map(row));
    $("more-games").hidden = !games.length;
  };
  $("no-games").hidden = games.length > 0;
  $("more-games").onclick = showMore;
  replace($("games"));
  showMore();
}

export function openLibrary() {
  complain = openDialog("library");
  $("library-score").textContent = link.state.score ? `This evening: ${link.state.score.text}` : "";
  list();
}
