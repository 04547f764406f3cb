import { Title } from "../parts/controls.tsx";

export const Models = () => <Title>Models</Title>;
