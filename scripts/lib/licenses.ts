/** Each bundle carries the notices of the libraries in it, as their licences ask. */
export const license = { fileName: "third-party-licenses.md" };
