import { expect, test } from "vitest";
import { expandedFolders, pathInExport } from "./windows-path.ts";

const exported = (...lines) =>
  ["\uFEFFWindows Registry Editor Version 5.00", "", "[KEY]", ...lines, ""].join("\r\n");

test.each([
  [[String.raw`"PATH"="C:\\李;;\"D:\\a\""`], [String.raw`C:\李`, "", String.raw`"D:\a"`], false],
  [['"Path"=hex(2):25,00,41,00,25,00,\\', "  3b,00,4e,67,00,00"], ["%A%", "李"], true],
  [['"PathExt"="x"', '"MyPath"="y"'], [], true],
  [["", "[KEY\\Below]", '"Path"="x"'], [], true],
])("the PATH in %j", (lines, entries, expands) => {
  expect(pathInExport(exported(...lines))).toEqual({ entries, expands });
});

test.each([exported('"Path"=dword:00000001'), exported('"Path"="cut off'), ""])(
  "%j is not taken for an empty PATH",
  (text) => expect(() => pathInExport(text)).toThrow("cannot be read"),
);

test.each([
  [true, ["x\\bin", "%NONE%"]],
  [false, ["%Home%\\bin", "%NONE%"]],
])("with expands %s, the folders are %j", (expands, folders) => {
  expect(expandedFolders({ entries: ["%Home%\\bin", "%NONE%"], expands }, { HOME: "x" })).toEqual(
    folders,
  );
});
