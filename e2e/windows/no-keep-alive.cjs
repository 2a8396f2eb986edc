// Wine 8 lacks the socket option behind this, and every connection that asks for it would fail.
require("node:net").Socket.prototype.setKeepAlive = function () {
  return this;
};
