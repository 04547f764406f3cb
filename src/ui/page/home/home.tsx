import { Title } from "../parts/controls.tsx";

export const Home = () => <Title>Home</Title>;
