// Runs Khronos's glTF validator on each file named. Any error or warning fails.
const fs = require("fs");
const validator = require("gltf-validator");

(async () => {
    for (const path of process.argv.slice(2)) {
        const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
        const faults = issues.messages.filter((message) => message.severity <= 1);
        console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
        faults.slice(0, 10).forEach((fault) => console.log(`    ${fault.pointer}: ${fault.message}`));
        if (faults.length > 0) process.exitCode = 1;
    }
})();
