import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

export default typescript.config(
  js.configs.recommended,
  hooks.configs.flat.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "JSXAttribute[name.name='dangerouslySetInnerHTML'], [property.name=/^(inner|outer)HTML$/]",
          message: "Names, logs and messages are only ever text.",
        },
      ],
    },
  },
  { files: ["**/*.test.ts"], extends: [typescript.configs.disableTypeChecked] },
);
