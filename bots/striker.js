// A BattleBoardz bot in JavaScript: bbz tournament cmd:"node bots/striker.js" Greedy
// It hits the weakest enemy in reach, and otherwise walks toward the nearest one.
// docs/protocol.md describes the messages.

const readline = require("node:readline");

let seed = 0;

// Chance that follows from the seed in `start`, so that every game can be played again.
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

function lowest(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

function decide(state, legalActions) {
  const enemies = state.pieces.filter((piece) => piece.owner !== state.seat);
  const actions = legalActions.map((text) => {
    const [, verb, object] = text.split(" "); // "W4 attack w6", "W4 move 3,2"
    return { text, verb, object };
  });

  const attacks = actions.filter((action) => action.verb === "attack");
  if (attacks.length > 0) {
    const hp = (attack) => state.pieces.find((piece) => piece.name === attack.object).hp;
    return lowest(attacks, hp).text;
  }

  const moves = actions.filter((action) => action.verb === "move");
  if (moves.length > 0) {
    const distance = (move) => {
      const [x, y] = move.object.split(",").map(Number);
      const gaps = enemies.map(({ pos }) => Math.abs(pos[0] - x) + Math.abs(pos[1] - y));
      return Math.min(...gaps) + 2 * random();
    };
    return lowest(moves, distance).text;
  }

  return legalActions[Math.floor(random() * legalActions.length)];
}

// Standard output is for replies alone. What console.error prints goes to run.log.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  const reply = { id: request.id };
  if (request.type === "start") {
    seed = request.seed;
    reply.prefer_kinds = ["attack", "move"]; // this spares us hundreds of spells in most turns
  } else if (request.type === "decide") {
    reply.action = decide(request.state, request.legal_actions);
  }
  process.stdout.write(JSON.stringify(reply) + "\n");
});
