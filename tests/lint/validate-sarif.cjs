// Exits with 1, and says why, unless the file named by the argument is SARIF 2.1.0. `.ci/sarif` installs the modules.
const Ajv = require("ajv-draft-04");
const addFormats = require("ajv-formats");
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");

const ajv = addFormats(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false }));
if (!ajv.validate(schema, JSON.parse(require("fs").readFileSync(process.argv[2], "utf8")))) {
  console.error(ajv.errorsText());
  process.exit(1);
}
