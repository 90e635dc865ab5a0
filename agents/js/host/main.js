const { Channel } = require("../channel");
const { framework } = require("./launch");
const { Obstacle } = require("./project");

const channel = new Channel(3);
require(`../frameworks/${framework}`)
  .start(channel, process.argv.slice(2))
  .catch((/** @type {unknown} */ error) => {
    if (!(error instanceof Obstacle)) throw error;
    channel.send({ obstacle: error.message, units: [] });
  });
